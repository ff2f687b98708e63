import type { ReactNode } from "react";
import { Art } from "@/components/art";

interface Props {
  title: string;
  eyebrow?: ReactNode;
  intro?: string;
  /** A column that is comfortable to read. */
  narrow?: boolean;
  children?: ReactNode;
}

/** The frame of an inner page of the public site. */
export function Page({ title, eyebrow, intro, narrow, children }: Props) {
  return (
    <div className="page-width pt-10 pb-section sm:pt-16">
      <div className={narrow ? "mx-auto max-w-2xl" : undefined}>
        <header className="mb-8 grid gap-3 sm:mb-12">
          {eyebrow && <p className="eyebrow text-muted-foreground">{eyebrow}</p>}
          <h1 className="text-title">{title}</h1>
          {intro && <p className="max-w-2xl text-lg text-muted-foreground">{intro}</p>}
        </header>
        {children}
      </div>
    </div>
  );
}

export function Empty({ message, children }: { message: string; children?: ReactNode }) {
  return (
    <div className="grid justify-items-center gap-6 rounded-card border border-border px-6 py-16 text-center">
      <div className="size-28 overflow-hidden rounded-full">
        <Art seed="empty" className="size-full" />
      </div>
      <p className="text-lg text-muted-foreground">{message}</p>
      {children}
    </div>
  );
}

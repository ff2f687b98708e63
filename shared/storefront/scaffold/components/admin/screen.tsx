import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { Icon } from "@/components/ui/icon";
import { Link } from "@/components/ui/link";
import type { AdminDb } from "@/lib/admin/session";
import type { FormAction } from "@/lib/forms";
import { t } from "@/lib/i18n";
import type { Query } from "@/lib/query";

export interface ScreenProps {
  db: AdminDb;
  query: Query;
}

export const PAGE_SIZE = 50;

const BOX = "rounded-[min(var(--radius-card),1rem)] border border-border bg-surface";

interface Props {
  title: ReactNode;
  back?: { href: string; label: string };
  actions?: ReactNode;
  children: ReactNode;
}

export function Screen({ title, back, actions, children }: Props) {
  return (
    <div className="grid grid-cols-1 gap-6">
      <header className="flex flex-wrap items-end justify-between gap-4 print:hidden">
        <div className="min-w-0">
          {back && (
            <Link
              href={back.href}
              className="-ms-1 inline-flex min-h-8 items-center gap-1 text-sm text-muted-foreground hover:text-foreground"
            >
              <Icon name="back" className="size-4 rtl:rotate-180" />
              {back.label}
            </Link>
          )}
          <h1 className="text-3xl wrap-anywhere">{title}</h1>
        </div>
        {actions && <div className="ms-auto flex flex-wrap items-center gap-2">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function Panel({ title, children }: { title?: ReactNode; children: ReactNode }) {
  return (
    <section className={`grid grid-cols-1 content-start gap-4 p-5 sm:p-6 ${BOX}`}>
      {title && <h2 className="flex flex-wrap items-center gap-3 text-lg">{title}</h2>}
      {children}
    </section>
  );
}

export function List({ children }: { children: ReactNode[] }) {
  if (children.length === 0) return <p className={`p-12 text-center text-muted-foreground ${BOX}`}>{t.admin.empty}</p>;
  return <ul className={`divide-y divide-border overflow-hidden ${BOX}`}>{children}</ul>;
}

interface RowProps {
  href?: string;
  picture?: ReactNode;
  title: ReactNode;
  detail?: ReactNode;
  badges?: ReactNode;
  end?: ReactNode;
}

export function ListRow({ href, picture, title, detail, badges, end }: RowProps) {
  return (
    <li className={`relative flex min-h-16 items-center gap-4 px-4 py-3 sm:px-6 ${href ? "hover:bg-muted/50" : ""}`}>
      {picture && (
        <div className="relative size-12 shrink-0 overflow-hidden rounded-[min(var(--radius-card),0.5rem)]">
          {picture}
        </div>
      )}
      <div className="flex min-w-0 flex-1 flex-col gap-x-4 gap-y-1.5 sm:flex-row sm:items-center">
        <div className="min-w-0 flex-1 wrap-anywhere">
          <p className="font-medium">
            {href ? (
              <Link href={href} className="after:absolute after:inset-0">
                {title}
              </Link>
            ) : (
              title
            )}
          </p>
          {detail && <p className="text-sm whitespace-pre-line text-muted-foreground">{detail}</p>}
        </div>
        <div className="flex flex-wrap gap-1.5 empty:hidden">{badges}</div>
      </div>
      {end && <div className="shrink-0 text-end tabular-nums sm:min-w-24">{end}</div>}
    </li>
  );
}

export function DeleteButton({ action, values }: { action: FormAction; values: Record<string, string> }) {
  return (
    <Form action={action} values={values} confirm={t.form.sure}>
      <Button variant="danger">{t.admin.delete}</Button>
    </Form>
  );
}

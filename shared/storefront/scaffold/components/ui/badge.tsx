import type { ReactNode } from "react";

const TONES = {
  neutral: "bg-muted text-foreground",
  accent: "bg-accent text-accent-foreground",
  success: "bg-muted text-success",
  danger: "bg-muted text-danger",
};

export type Tone = keyof typeof TONES;

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span
      className={`inline-block rounded-control px-2.5 py-1 font-body text-xs font-medium whitespace-nowrap ${TONES[tone]}`}
    >
      {children}
    </span>
  );
}

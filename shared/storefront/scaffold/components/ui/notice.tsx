import type { ReactNode } from "react";

export function Notice({ children, className = "" }: { children: ReactNode; className?: string }) {
  return <div className={`rounded-card bg-muted px-5 py-4 text-sm ${className}`}>{children}</div>;
}

import type { ComponentProps, ReactNode } from "react";

// A text area with a pill's corners would cut off its own text, so the radius is capped.
export const inputClass =
  "min-h-12 w-full min-w-0 rounded-[min(var(--radius-control),0.75rem)] border border-foreground/30 bg-surface px-3.5 py-2 text-base text-foreground placeholder:text-muted-foreground";

interface Labelled {
  label: ReactNode;
  hint?: string;
  /** Goes on the label that wraps the control. */
  className?: string;
}

function Label({ label, hint, className = "", children }: Labelled & { children: ReactNode }) {
  return (
    <label className={`grid min-w-0 content-start gap-1.5 text-start ${className}`}>
      <span className="text-sm font-medium">{label}</span>
      {children}
      {hint && <span className="text-sm text-muted-foreground">{hint}</span>}
    </label>
  );
}

export function Field({ label, hint, className, ...input }: Labelled & ComponentProps<"input">) {
  return (
    <Label label={label} hint={hint} className={className}>
      <input className={inputClass} {...input} />
    </Label>
  );
}

export function TextArea({ label, hint, className, ...textarea }: Labelled & ComponentProps<"textarea">) {
  return (
    <Label label={label} hint={hint} className={className}>
      <textarea rows={5} className={inputClass} {...textarea} />
    </Label>
  );
}

export interface Option {
  value: string;
  label: string;
}

export function Select({
  label,
  hint,
  className,
  options,
  ...select
}: Labelled & ComponentProps<"select"> & { options: Option[] }) {
  return (
    <Label label={label} hint={hint} className={className}>
      <select className={inputClass} {...select}>
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
    </Label>
  );
}

export function Checkbox({ label, hint, className = "", ...input }: Labelled & ComponentProps<"input">) {
  return (
    <label className={`flex items-start gap-3 py-1 text-sm ${className}`}>
      <input type="checkbox" className="size-5 shrink-0 accent-primary" {...input} />
      <span>
        {label}
        {hint && <span className="block text-muted-foreground">{hint}</span>}
      </span>
    </label>
  );
}

/** A radio button drawn as a row, with an optional price at its end. */
export function Choice({ label, hint, aside, ...input }: Labelled & ComponentProps<"input"> & { aside?: string }) {
  return (
    <label className="flex cursor-pointer items-center gap-3 rounded-card border border-foreground/20 bg-surface p-4 has-checked:border-primary has-checked:ring-1 has-checked:ring-primary">
      <input type="radio" required className="size-5 shrink-0 accent-primary" {...input} />
      <span className="flex-1">
        {label}
        {hint && <span className="block text-sm text-muted-foreground">{hint}</span>}
      </span>
      {aside && <span className="tabular-nums">{aside}</span>}
    </label>
  );
}

/** A radio button drawn as a small tile: a size, a time. */
export function Chip({ children, ...input }: ComponentProps<"input">) {
  return (
    <label className="relative grid min-h-12 min-w-12 place-content-center rounded-control border border-foreground/25 px-4 py-1.5 text-center text-sm transition hover:border-foreground has-checked:border-primary has-checked:bg-primary has-checked:text-primary-foreground has-focus-visible:outline-2 has-focus-visible:outline-offset-2 has-focus-visible:outline-primary">
      <input type="radio" required className="absolute inset-0 size-full cursor-pointer opacity-0" {...input} />
      {children}
    </label>
  );
}

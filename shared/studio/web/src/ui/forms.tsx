import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useCallback, useId, useState } from "react";
import { problemOf } from "../api/client";
import type { Problem } from "../api/types";
import { Alert, Spinner } from "./states";

/** Runs something that takes a while and may fail. `attempt` says whether it worked. */
export function useAttempt() {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<Problem>();
  const attempt = useCallback(async (work: () => unknown) => {
    setBusy(true);
    setProblem(undefined);
    try {
      await work();
      return true;
    } catch (error) {
      setProblem(problemOf(error));
      return false;
    } finally {
      setBusy(false);
    }
  }, []);
  return { busy, problem, attempt };
}

/** The fields that were filled in, by name. */
export type Values = Partial<Record<string, string>>;

type FormProps = {
  action: string;
  onSubmit: (values: Values) => unknown;
  /** `inline` puts the fields and the button on one line. */
  layout?: "inline" | "stack";
  danger?: boolean;
  disabled?: boolean;
  /** Further buttons. */
  beside?: ReactNode;
  children?: ReactNode;
};

/** Keeps what was typed if the server refuses it, and shows why. */
export function Form({ action, onSubmit, layout = "stack", danger, disabled, beside, children }: FormProps) {
  const { busy, problem, attempt } = useAttempt();
  async function submit(form: HTMLFormElement) {
    const fields = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
    const values = Object.fromEntries(fields.filter(([, value]) => value));
    if (await attempt(() => onSubmit(values))) form.reset();
  }
  return (
    <form
      className={`form ${layout}`}
      onSubmit={(event) => {
        event.preventDefault();
        void submit(event.currentTarget);
      }}
    >
      {children}
      <Alert problem={problem} />
      <div className="actions">
        <button type="submit" className={danger ? "danger" : "primary"} disabled={busy || disabled}>
          {busy && <Spinner />}
          {action}
        </button>
        {beside}
      </div>
    </form>
  );
}

export function Field({
  label,
  help,
  ...input
}: { label: string; help?: ReactNode } & ComponentProps<"input">) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        autoComplete="off"
        dir="auto"
        aria-describedby={help ? `${id}-help` : undefined}
        {...input}
      />
      {help && <small id={`${id}-help`}>{help}</small>}
    </div>
  );
}

type SelectProps<T> = {
  label: string;
  options: Partial<Record<T & string, string>>;
  value?: T;
  onChange?: (value: T) => void;
  name?: string;
  defaultValue?: string;
  required?: boolean;
  /** Leaves the label to screen readers. */
  bare?: boolean;
};

export function Select<T extends string>({ label, options, onChange, bare, ...select }: SelectProps<T>) {
  const id = useId();
  return (
    <div className={bare ? "bare" : "field"}>
      <label htmlFor={id} className={bare ? "unseen" : undefined}>
        {label}
      </label>
      <select id={id} onChange={(event) => onChange?.(event.target.value as T)} {...select}>
        {(Object.entries(options) as [T, string][]).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

type IconButtonProps = { icon: LucideIcon; label: string } & ComponentProps<"button">;

export const IconButton = ({ icon: Icon, label, className = "", ...button }: IconButtonProps) => (
  <button type="button" className={`icon ${className}`} aria-label={label} title={label} {...button}>
    <Icon />
  </button>
);

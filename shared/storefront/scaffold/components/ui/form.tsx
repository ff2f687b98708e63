"use client";

import { type ReactNode, startTransition, type SubmitEvent, useActionState, useEffect, useRef } from "react";
import type { FormAction } from "@/lib/forms";

interface Props {
  action: FormAction;
  children: ReactNode;
  className?: string;
  /** Sent along as hidden fields. */
  values?: Record<string, string | number | undefined>;
  /** A question to be answered with yes before the form is sent. */
  confirm?: string;
  resetWhenDone?: boolean;
  /** Shown after the message of success. */
  next?: ReactNode;
}

/** A form for a server action made with `formAction`. It shows the outcome, and works without JavaScript. */
export function Form({ action, children, className = "", values = {}, confirm, resetWhenDone, next }: Props) {
  const [state, send, isPending] = useActionState(action, {});
  const form = useRef<HTMLFormElement>(null);

  useEffect(() => {
    const atFault = state.field && form.current?.elements.namedItem(state.field);
    if (atFault instanceof HTMLElement) atFault.focus();
    if (resetWhenDone && state.done !== undefined) form.current?.reset();
  }, [state, resetWhenDone]);

  // Left to itself React would clear the fields, even after a refusal.
  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (isPending || (confirm && !window.confirm(confirm))) return;
    const data = new FormData(event.currentTarget, event.nativeEvent.submitter);
    startTransition(() => send(data));
  }

  return (
    <form
      ref={form}
      action={send}
      onSubmit={submit}
      aria-busy={isPending}
      className={`aria-busy:[&_button]:opacity-50 ${className}`}
    >
      {Object.entries(values).map(
        ([name, value]) => value !== undefined && <input key={name} type="hidden" name={name} value={value} />,
      )}
      {children}
      {!isPending && state.error && (
        <p role="alert" className="col-span-full basis-full text-sm font-medium text-danger">
          {state.error}
        </p>
      )}
      {!isPending && state.done && (
        <p role="status" className="col-span-full basis-full text-sm font-medium text-success">
          {state.done} {next}
        </p>
      )}
    </form>
  );
}

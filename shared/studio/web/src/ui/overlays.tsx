import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { Form, IconButton, type Values } from "./forms";

export function Dialog(props: { title: string; wide?: boolean; onClose: () => void; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector("input")?.focus();
  }, []);
  return (
    <dialog ref={dialog} className={props.wide ? "wide" : ""} aria-labelledby={id} onClose={props.onClose}>
      <header>
        <h2 id={id}>{props.title}</h2>
        <IconButton icon={X} label="Close" onClick={() => dialog.current?.close()} />
      </header>
      {props.children}
    </dialog>
  );
}

type AskProps = {
  button: ReactNode;
  title: string;
  action: string;
  danger?: boolean;
  disabled?: boolean;
  onSubmit: (values: Values) => unknown;
  children: ReactNode;
};

/** A button that opens a form, which closes once the server has taken it. */
export function Ask({ button, title, disabled, onSubmit, ...form }: AskProps) {
  const [isOpen, setOpen] = useState(false);
  async function submit(values: Values) {
    await onSubmit(values);
    setOpen(false);
  }
  return (
    <>
      <button disabled={disabled} onClick={() => setOpen(true)}>
        {button}
      </button>
      {isOpen && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          <Form onSubmit={submit} {...form} />
        </Dialog>
      )}
    </>
  );
}

/** A button with a sheet below it, which closes on Escape, on a click outside, and when a link in it is followed. */
export function Menu(props: { label: string; button: ReactNode; end?: boolean; children: ReactNode }) {
  const id = useId();
  const sheet = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const close = () => sheet.current?.hidePopover();
    addEventListener("hashchange", close);
    return () => removeEventListener("hashchange", close);
  }, []);
  function place(button: HTMLElement) {
    const { bottom, left, right } = button.getBoundingClientRect();
    const across = props.end ? `${innerWidth - right}px auto auto` : `auto auto ${left}px`;
    sheet.current!.style.inset = `${bottom + 6}px ${across}`;
  }
  return (
    <>
      <button
        className="quiet"
        title={props.label}
        popoverTarget={id}
        onClick={(event) => place(event.currentTarget)}
      >
        <span className="unseen">{props.label}</span>
        {props.button}
      </button>
      <div ref={sheet} id={id} className="menu" popover="auto">
        {props.children}
      </div>
    </>
  );
}

"use client";

import { useRouter } from "next/navigation";
import type { ChangeEvent, ReactNode } from "react";

/** Copies a changed field into the address, so that the server renders the page for that choice. */
export function SyncToUrl({ names, children }: { names: string[]; children: ReactNode }) {
  const router = useRouter();

  function sync({ target }: ChangeEvent): void {
    if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
    if (!target.form || !names.includes(target.name)) return;
    const fields = new FormData(target.form);
    const query = new URLSearchParams(location.search);
    query.delete("page");
    for (const name of names) query.set(name, String(fields.get(name) ?? ""));
    router.replace(`?${query}`, { scroll: false });
  }

  return (
    <div className="contents" onChange={sync}>
      {children}
    </div>
  );
}

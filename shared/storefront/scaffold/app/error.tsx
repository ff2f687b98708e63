"use client";

import { Button } from "@/components/ui/button";
import { errorText } from "@/lib/i18n/error";

// Shown when the database is down, so it must not import anything that reads it.
export default function ErrorPage() {
  return (
    <main className="page-width grid flex-1 place-content-center justify-items-center gap-6 py-section text-center">
      <h1 className="text-title">{errorText.title}</h1>
      <Button onClick={() => location.reload()}>{errorText.retry}</Button>
    </main>
  );
}

type Cell = string | number | boolean | null;

/** Rows, as many at a time as one query gives. */
export type Batches = AsyncGenerator<Cell[][]>;

/** A download that starts at once, that spreadsheets open as UTF-8, and in which no cell can run as a formula. */
export function csvDownload(name: string, batches: Batches): Response {
  const text = new ReadableStream<string>({
    start: (file) => file.enqueue("\ufeff"),
    async pull(file) {
      const { done, value: rows } = await batches.next();
      if (done) file.close();
      else file.enqueue(rows.map((row) => `${row.map(quote).join(",")}\r\n`).join(""));
    },
  });
  return new Response(text.pipeThrough(new TextEncoderStream()), {
    headers: {
      "Content-Type": "text/csv; charset=utf-8",
      "Content-Disposition": `attachment; filename="${name}.csv"`,
      "Cache-Control": "no-store",
    },
  });
}

function quote(cell: Cell): string {
  const text = String(cell ?? "");
  const inert = typeof cell === "string" && /^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text;
  return `"${inert.replaceAll('"', '""')}"`;
}

/** A file that spreadsheets open as UTF-8, and in which no cell can run as a formula. */
export function toCsv(rows: (string | number | boolean | null)[][]): string {
  const cell = (value: unknown) => {
    const text = String(value ?? "");
    const inert = typeof value === "string" && /^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text;
    return `"${inert.replaceAll('"', '""')}"`;
  };
  return `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}

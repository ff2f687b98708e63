// What the studio and the script in a preview say to each other.

export type Aim = { section: string; path: string; text: string };

export type ToPreview = { shopwright: "aim"; on: boolean };
export type FromPreview =
  | { shopwright: "at"; path: string }
  | ({ shopwright: "picked" } & Aim)
  | { shopwright: "ready" | "cancelled" };

/** The preview runs the project's own code, so whatever it sends is cut down to one short line. */
export const oneLine = (value: unknown, length: number) =>
  String(value ?? "")
    .replace(/[\s"]+/g, " ")
    .trim()
    .slice(0, length)
    .toWellFormed();

export function withAim(text: string, aim: Aim | undefined) {
  if (!aim || text.startsWith("/")) return text;
  return `${text}\n\n(In the section "${aim.section}" of the page ${aim.path}${aim.text && `, at "${aim.text}"`}.)`;
}

export function splitAim(message: string) {
  const match = /\n\n\(In the section "([^"]*)" of the page .*\.\)$/.exec(message);
  return { text: message.slice(0, match?.index), section: match?.[1] };
}

/** Lower case, without accents or Arabic vowel marks: the form of `products.search_text`. */
function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\u064b-\u065f]/g, "")
    .toLowerCase();
}

/** Letters and digits only, so that a word can never act as a pattern or a filter. */
export function words(text: string): string[] {
  return text.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
}

export function searchTerms(query: string): string[] {
  return words(fold(query)).slice(0, 8);
}

/** Only Latin letters lose their accents: in other scripts that would make another word. */
export function slugify(name: string): string {
  const plain = name.normalize("NFKD").replace(/(?<=\p{ASCII})\p{M}+/gu, "");
  return [...words(plain.normalize("NFC").toLowerCase()).join("-")].slice(0, 100).join("");
}

export function phoneLink(phone: string): string {
  return `tel:${phone.replace(/[^+\d]/g, "")}`;
}

type Uuid = `${string}-${string}`;

export function isUuid(text: string | undefined): text is Uuid {
  return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(text ?? "");
}

/** The start of a Markdown text, as plain words for a search engine's listing. */
export function summarize(markdown: string): string {
  const plain = markdown.replace(/!?\[([^\]]*)\]\([^)]*\)/g, "$1").replace(/[#*_`>\\]/g, "");
  const words = plain.replace(/\s+/g, " ").trim();
  return words.length > 160 ? `${words.slice(0, 159).replace(/ \S*$/, "")}…` : words;
}

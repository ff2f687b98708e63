import { site } from "@/lib/site";

// Apart from the other texts, because every page sends these to the browser.
const TEXTS: Record<string, { title: string; retry: string }> = {
  en: { title: "Something went wrong", retry: "Try again" },
  fr: { title: "Une erreur est survenue", retry: "Réessayer" },
  es: { title: "Algo ha salido mal", retry: "Reintentar" },
  de: { title: "Etwas ist schiefgelaufen", retry: "Erneut versuchen" },
  ar: { title: "حدث خطأ ما", retry: "إعادة المحاولة" },
};

export const errorText = TEXTS[site.language] ?? TEXTS.en;

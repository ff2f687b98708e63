import { site } from "@/lib/site";
import { ar } from "./ar";
import { de } from "./de";
import { en, type Texts } from "./en";
import { es } from "./es";
import { fr } from "./fr";

// To add a language, copy a folder and name it here and in error.ts.
const LANGUAGES: Record<string, Texts> = { ar, de, en, es, fr };

/** The interface's words. For server components: hand a client component the strings that it needs. */
export const t = LANGUAGES[site.language] ?? en;

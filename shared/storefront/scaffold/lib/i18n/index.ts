import { site } from "@/lib/site";
import { en, type Texts } from "./en";

// To add a language, copy a folder and name it here.
const LANGUAGES: Record<string, Texts> = { en };

/** The interface's words. For server components: hand a client component the strings that it needs. */
export const t = LANGUAGES[site.language] ?? en;

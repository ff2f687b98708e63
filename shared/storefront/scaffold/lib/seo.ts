import type { Metadata } from "next";
import { site } from "@/lib/site";

export interface PageInfo {
  title: string;
  description?: string;
  path: string;
  image?: string;
}

export function absoluteUrl(path: string): string {
  return new URL(path, site.url).href;
}

export const siteMetadata: Metadata = {
  metadataBase: new URL(site.url),
  title: { default: site.name, template: `%s · ${site.name.replaceAll("%s", "%\u2060s")}` },
  description: site.description,
};

/** A page's title and description, with its canonical address, hreflang and link previews. */
export function pageMetadata({ title, description, path, image = site.shareImage }: PageInfo): Metadata {
  const preview = { title, description: description || site.description, images: image };
  const isHome = path === "/";
  // Only the home pages are known to be translations of each other.
  const translations = isHome ? site.translations : {};
  return {
    title: isHome ? { absolute: title } : title,
    description: preview.description,
    alternates: { canonical: path, languages: { [site.locale]: path, "x-default": path, ...translations } },
    openGraph: { ...preview, type: "website", url: path, siteName: site.name, locale: site.locale.replace("-", "_") },
    twitter: { ...preview, card: image ? "summary_large_image" : "summary" },
  };
}

/** Questions and their answers, for `<JsonLd>`. */
export function questions(items: { title: string; text?: string }[] = []): Record<string, unknown> {
  return {
    "@type": "FAQPage",
    mainEntity: items.map(({ title, text }) => ({
      "@type": "Question",
      name: title,
      acceptedAnswer: { "@type": "Answer", text },
    })),
  };
}

import type { Metadata } from "next";
import { site } from "@/lib/site";

export const siteMetadata: Metadata = { title: site.name, description: site.description };

export function pageMetadata(page: { title: string; description?: string; path: string; image?: string }): Metadata {
  return { title: page.title, description: page.description ?? site.description };
}

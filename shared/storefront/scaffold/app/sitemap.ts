import type { MetadataRoute } from "next";
import { listProductSlugs } from "@/lib/catalog";
import { listPosts } from "@/lib/posts";
import { absoluteUrl } from "@/lib/seo";
import { site } from "@/lib/site";

export const dynamic = "force-dynamic";

export default async function sitemap(): Promise<MetadataRoute.Sitemap> {
  const [slugs, posts] = await Promise.all([listProductSlugs(), listPosts(1000)]);
  const paths = [
    ...(site.pages ?? ["/"]),
    ...slugs.map((slug) => `/products/${encodeURIComponent(slug)}`),
    ...posts.map((post) => `/blog/${encodeURIComponent(post.slug)}`),
  ];
  return paths.map((path) => ({ url: absoluteUrl(path) }));
}

import { cache } from "react";
import type { Tables } from "@/lib/database.types";
import { type Page, pageRange, toPage } from "@/lib/query";
import { hasDatabase, publicDb } from "@/lib/supabase/public";

export type PostSummary = Pick<Tables<"posts">, "slug" | "title" | "excerpt" | "image_url" | "published_at">;

export async function findPosts(page: number, size: number): Promise<Page<PostSummary>> {
  if (!hasDatabase) return { rows: [], hasMore: false };
  const { data } = await publicDb()
    .from("posts")
    .select("slug, title, excerpt, image_url, published_at")
    .order("published_at", { ascending: false })
    .order("slug")
    .range(...pageRange(page, size))
    .throwOnError();
  return toPage(data, size);
}

export async function listPosts(limit = 999): Promise<PostSummary[]> {
  return (await findPosts(1, limit)).rows;
}

export const getPost = cache(async (slug: string) => {
  if (!hasDatabase) return null;
  const { data } = await publicDb().from("posts").select().eq("slug", slug).maybeSingle().throwOnError();
  return data;
});

import { cache } from "react";
import type { Tables } from "@/lib/database.types";
import { isLive } from "@/lib/mode";
import { allRows, type Page, pageRange, toPage } from "@/lib/query";
import { hasDatabase, publicDb } from "@/lib/supabase/public";
import { searchTerms } from "@/lib/text";

export type Category = Tables<"categories">;

/** A row of the view `product_summaries`. */
export interface ProductSummary {
  id: string;
  slug: string;
  name: string;
  status: "draft" | "active" | "archived";
  is_sample: boolean;
  price_minor: number | null;
  max_price_minor: number | null;
  compare_at_minor: number | null;
  /** Null: not counted. */
  stock: number | null;
  image_url: string | null;
}

export const SUMMARY_COLUMNS =
  "id, slug, name, status, is_sample, price_minor, max_price_minor, compare_at_minor, stock, image_url";

const ORDERS = {
  featured: { column: "featured", ascending: false },
  newest: { column: "created_at", ascending: false },
  price_asc: { column: "price_minor", ascending: true },
  price_desc: { column: "price_minor", ascending: false },
} as const;

export type Sort = keyof typeof ORDERS;
export const SORTS = Object.keys(ORDERS) as Sort[];

export interface ProductFilter {
  limit?: number;
  page?: number;
  /** A category's slug. */
  category?: string;
  featured?: boolean;
  search?: string;
  sort?: Sort;
}

/** The values of `is_sample` that are on offer. */
export const SAMPLES_SHOWN = isLive ? [false] : [false, true];

export async function findProducts(filter: ProductFilter): Promise<Page<ProductSummary>> {
  if (!hasDatabase) return { rows: [], hasMore: false };
  const { limit = 24, page = 1, sort = "featured" } = filter;

  let query = publicDb().from("product_summaries").select(SUMMARY_COLUMNS).in("is_sample", SAMPLES_SHOWN);
  if (filter.category) {
    const category = (await listCategories()).find(({ slug }) => slug === filter.category);
    if (!category) return { rows: [], hasMore: false };
    query = query.eq("category_id", category.id);
  }
  if (filter.featured) query = query.eq("featured", true);
  for (const term of searchTerms(filter.search ?? "")) query = query.ilike("search_text", `%${term}%`);

  const { data } = await query
    .order(ORDERS[sort].column, { ascending: ORDERS[sort].ascending })
    .order("created_at", { ascending: false })
    .order("slug")
    .range(...pageRange(page, limit))
    .throwOnError();
  return toPage(data as ProductSummary[], limit);
}

export async function listProducts(filter: ProductFilter = {}): Promise<ProductSummary[]> {
  return (await findProducts(filter)).rows;
}

export const listCategories = cache(async (): Promise<Category[]> => {
  if (!hasDatabase) return [];
  const { data } = await publicDb().from("categories").select().order("position").order("name").throwOnError();
  return data;
});

export async function listProductSlugs(): Promise<string[]> {
  if (!hasDatabase) return [];
  const db = publicDb();
  const rows = await allRows((from, to) =>
    db.from("products").select("slug").in("is_sample", SAMPLES_SHOWN).order("slug").range(from, to).throwOnError(),
  );
  return rows.map(({ slug }) => slug);
}

export const getProduct = cache(async (slug: string) => {
  if (!hasDatabase) return null;
  const { data } = await publicDb()
    .from("products")
    .select("*, categories(slug, name), variants(*), product_images(*)")
    .eq("slug", slug)
    .in("is_sample", SAMPLES_SHOWN)
    .maybeSingle()
    .throwOnError();
  return data && { ...data, variants: inOrder(data.variants), product_images: inOrder(data.product_images) };
});

export type Product = NonNullable<Awaited<ReturnType<typeof getProduct>>>;

export function inOrder<Row extends { position: number }>(rows: Row[]): Row[] {
  return rows.toSorted((a, b) => a.position - b.position);
}

import postgres from "postgres";
import { given } from "../../given.ts";

export const API_URL = given("NEXT_PUBLIC_SUPABASE_URL");
export const PUBLIC_KEY = given("NEXT_PUBLIC_SUPABASE_PUBLISHABLE_KEY");

export const sql = postgres(given("DATABASE_URL"), {
  onnotice: () => {},
  types: { bigint: { to: 20, from: [20], serialize: String, parse: Number } },
});

export async function emptyTables(): Promise<void> {
  await sql`truncate categories, products, coupons, shipping_rates, orders, posts, policies, messages, subscribers,
    services, opening_hours, closures, outbox, rate_limits, settings cascade`;
  await sql`insert into settings default values`;
}

export interface NewProduct {
  slug: string;
  price: number;
  stock?: number;
  grams?: number;
  isSample?: boolean;
}

/** Its name is its slug, and its SKU the same in capitals. */
export async function addProduct({ slug, price, stock, grams = 0, isSample = false }: NewProduct): Promise<void> {
  await sql`
    with product as (insert into products (slug, name, is_sample) values (${slug}, ${slug}, ${isSample}) returning id)
    insert into variants (product_id, sku, price_minor, stock, weight_grams)
    select id, ${slug.toUpperCase()}, ${price}, ${stock ?? null}, ${grams} from product`;
}

export async function stockOf(slug: string): Promise<number> {
  const [{ stock }] = await sql`select stock from variants where sku = ${slug.toUpperCase()}`;
  return stock;
}

export async function lastOrder(): Promise<postgres.Row> {
  const [order] = await sql`select * from orders order by number desc limit 1`;
  return order;
}

export async function queuedMail(subject: string): Promise<string[]> {
  return (await sql`select kind from outbox where subject_id = ${subject} order by kind`).map((mail) => mail.kind);
}

import type { NextRequest } from "next/server";
import { z } from "zod";
import { type Batches, csvDownload } from "@/lib/admin/csv";
import { type AdminDb, isAdmin, openSession } from "@/lib/admin/session";
import { inOrder } from "@/lib/catalog";
import { momentOn } from "@/lib/format";
import { t } from "@/lib/i18n";
import { toDecimal } from "@/lib/money";
import { itemName } from "@/lib/orders";
import { allRows } from "@/lib/query";

const DETAILS = [
  "number",
  "created_at",
  "status",
  "is_test",
  "invoice_number",
  "payment_method",
  "paid_at",
  "name",
  "email",
  "phone",
  "address",
  "postal_code",
  "city",
  "region",
  "country",
  "note",
  "shipping_name",
  "tracking",
  "coupon_code",
  "currency",
] as const;
const AMOUNTS = ["subtotal", "discount", "shipping", "tax", "rounding", "total", "refunded"] as const;

const day = z.iso.date().optional().catch(undefined);
const period = z.object({ first_day: day, last_day: day });

export async function GET({ nextUrl: { searchParams } }: NextRequest): Promise<Response> {
  const { db } = await openSession();
  if (!(await isAdmin(db))) return new Response(t.admin.signedOut, { status: 401 });
  if (searchParams.has("subscribers")) return csvDownload("subscribers", subscribers(db));
  return csvDownload("orders", orders(db, period.parse(Object.fromEntries(searchParams))));
}

async function* orders(db: AdminDb, { first_day, last_day }: z.output<typeof period>): Batches {
  yield [[...DETAILS, ...AMOUNTS, "items"]];
  // Each batch starts after a number: an offset would read all earlier orders again.
  for (let after = 0; ; ) {
    let query = db.from("orders").select("*, order_items(*)").neq("status", "expired").gt("number", after);
    if (first_day) query = query.gte("created_at", momentOn(first_day, "00:00:00"));
    if (last_day) query = query.lte("created_at", momentOn(last_day, "23:59:59.999"));
    const { data } = await query.order("number").limit(1000).throwOnError();
    if (data.length === 0) return;
    yield data.map((order) => [
      ...DETAILS.map((column) => order[column]),
      ...AMOUNTS.map((amount) => Number(toDecimal(order[`${amount}_minor`], order.currency))),
      inOrder(order.order_items)
        .map((item) => `${item.quantity} × ${itemName(item)}`)
        .join("; "),
    ]);
    after = data[data.length - 1].number;
  }
}

async function* subscribers(db: AdminDb): Batches {
  const rows = await allRows((from, to) =>
    db.from("subscribers").select().order("email").range(from, to).throwOnError(),
  );
  yield [["email", "created_at"], ...rows.map((row) => [row.email, row.created_at])];
}

import type { NextRequest } from "next/server";
import { toCsv } from "@/lib/admin/csv";
import { type AdminDb, isAdmin, openSession } from "@/lib/admin/session";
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

export async function GET(request: NextRequest): Promise<Response> {
  const { db } = await openSession();
  if (!(await isAdmin(db))) return new Response(t.admin.signedOut, { status: 401 });

  const name = request.nextUrl.searchParams.has("subscribers") ? "subscribers" : "orders";
  return new Response(toCsv(name === "orders" ? await orders(db) : await subscribers(db)), {
    headers: {
      "Content-Type": "text/csv; charset=utf-8",
      "Content-Disposition": `attachment; filename="${name}.csv"`,
      "Cache-Control": "no-store",
    },
  });
}

async function orders(db: AdminDb) {
  const rows = await allRows((from, to) =>
    db
      .from("orders")
      .select("*, order_items(*)")
      .neq("status", "expired")
      .order("number")
      .range(from, to)
      .throwOnError(),
  );
  return [
    [...DETAILS, ...AMOUNTS, "items"],
    ...rows.map((order) => [
      ...DETAILS.map((column) => order[column]),
      ...AMOUNTS.map((amount) => Number(toDecimal(order[`${amount}_minor`], order.currency))),
      order.order_items.map((item) => `${item.quantity} × ${itemName(item)}`).join("; "),
    ]),
  ];
}

async function subscribers(db: AdminDb) {
  const rows = await allRows((from, to) =>
    db.from("subscribers").select().order("email").range(from, to).throwOnError(),
  );
  return [["email", "created_at"], ...rows.map((row) => [row.email, row.created_at])];
}

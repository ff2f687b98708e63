import { inOrder } from "@/lib/catalog";
import { countryName } from "@/lib/countries";
import type { Tables } from "@/lib/database.types";
import { formatMoney, formatPercent } from "@/lib/format";
import { t } from "@/lib/i18n";
import type { Totals } from "@/lib/pricing";
import type { Seller } from "@/lib/settings";
import { serviceDb } from "@/lib/supabase/service";
import { isUuid } from "@/lib/text";

export type OrderStatus = "pending" | "confirmed" | "shipped" | "cancelled" | "expired";
export type OrderItem = Tables<"order_items">;
export type Order = Tables<"orders"> & Totals & { status: OrderStatus; order_items: OrderItem[] };
export type InvoiceSeller = Seller & { prefix: string; taxNote: string };

/** Whoever knows an order's id may see it. */
export async function getOrder(id: string | undefined): Promise<Order | null> {
  if (!isUuid(id)) return null;
  const { data } = await serviceDb()
    .from("orders")
    .select("*, order_items(*)")
    .eq("id", id)
    .maybeSingle()
    .throwOnError();
  return data && ({ ...data, order_items: inOrder(data.order_items) } as Order);
}

/** Puts the order's items back in stock, once. An order that has not shipped ends here. */
export async function releaseOrder(id: string, { onlyIfPending }: { onlyIfPending: boolean }): Promise<void> {
  await serviceDb().rpc("release_order", { target: id, only_if_pending: onlyIfPending }).throwOnError();
}

export function isSale(order: Order): boolean {
  return order.status === "confirmed" || order.status === "shipped";
}

export function itemName(item: Pick<OrderItem, "name" | "variant_name">): string {
  return item.variant_name ? `${item.name} (${item.variant_name})` : item.name;
}

export function statusLabel(order: Pick<Tables<"orders">, "status" | "is_pickup">): string {
  return order.status === "shipped" && order.is_pickup
    ? t.order.readyForPickup
    : t.order.status[order.status as OrderStatus];
}

export function paymentLabel(order: Tables<"orders">): string {
  if (order.refunded_minor > 0 && order.refunded_minor === order.total_minor) return t.totals.refunded;
  if (order.paid_at) return t.order.paid;
  const isDue = order.payment_method === "on_delivery" && order.status !== "cancelled";
  return isDue ? t.checkout.methods.on_delivery : t.order.unpaid;
}

export function addressLines(order: Order): string[] {
  const town = `${order.postal_code} ${order.city}`.trim();
  const place = order.is_pickup ? [] : [order.address, town, order.region, countryName(order.country)];
  return [order.name, ...place].filter(Boolean);
}

export interface TotalRow {
  label: string;
  amount: string;
  kind: "part" | "total" | "note";
}

export type ShownTotals = Totals & Partial<Pick<Order, "currency" | "coupon_code" | "refunded_minor">>;

/** The sums under an order's items, as pages, invoices and emails list them. */
export function totalRows(totals: ShownTotals, { withShipping = true } = {}): TotalRow[] {
  const row = (kind: TotalRow["kind"], label: string, minor: number): TotalRow => ({
    kind,
    label,
    amount: formatMoney(minor, totals.currency),
  });
  const unlessZero = (kind: TotalRow["kind"], label: string, minor: number) => (minor ? [row(kind, label, minor)] : []);
  const taxes = (kind: TotalRow["kind"], label: (percent: string) => string) =>
    totals.tax_lines.flatMap((line) => unlessZero(kind, label(formatPercent(line.percent)), line.taxMinor));

  return [
    row("part", t.totals.subtotal, totals.subtotal_minor),
    ...unlessZero("part", `${t.totals.discount} ${totals.coupon_code ?? ""}`.trim(), -totals.discount_minor),
    ...(withShipping ? [row("part", t.totals.shipping, totals.shipping_minor)] : []),
    ...(totals.tax_included ? [] : taxes("part", t.totals.tax)),
    ...unlessZero("part", t.totals.rounding, totals.rounding_minor),
    row("total", t.totals.total, totals.total_minor),
    ...(totals.tax_included ? taxes("note", t.totals.includedTax) : []),
    ...unlessZero("note", t.totals.refunded, -(totals.refunded_minor ?? 0)),
  ];
}

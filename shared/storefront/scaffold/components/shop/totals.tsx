import { formatMoney, formatNumber } from "@/lib/format";
import { itemName, type Order, type ShownTotals, totalRows } from "@/lib/orders";

const ROW_STYLES = {
  part: "",
  total: "mt-2 border-t border-border pt-4 text-lg font-semibold",
  note: "text-sm text-muted-foreground",
};

export function TotalsList({ totals, withShipping }: { totals: ShownTotals; withShipping?: boolean }) {
  return (
    <dl className="grid gap-2">
      {totalRows(totals, { withShipping }).map(({ kind, label, amount }) => (
        <div key={label} className={`flex justify-between gap-4 ${ROW_STYLES[kind]}`}>
          <dt>{label}</dt>
          <dd className="whitespace-nowrap tabular-nums">{amount}</dd>
        </div>
      ))}
    </dl>
  );
}

export function OrderSummary({ order }: { order: Order }) {
  return (
    <div>
      <ul className="mb-5 grid gap-3 border-b border-border pb-5">
        {order.order_items.map((item) => (
          <li key={item.id} className="flex gap-3">
            <span className="whitespace-nowrap text-muted-foreground tabular-nums">
              {formatNumber(item.quantity)} ×
            </span>
            <span className="flex-1">
              {itemName(item)}
              {item.sku && <span className="block text-sm text-muted-foreground">{item.sku}</span>}
            </span>
            <span className="tabular-nums">{formatMoney(item.unit_price_minor * item.quantity, order.currency)}</span>
          </li>
        ))}
      </ul>
      <TotalsList totals={order} />
    </div>
  );
}

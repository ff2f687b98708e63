import { notFound } from "next/navigation";
import { PrintButton } from "@/components/admin/print-button";
import { Screen } from "@/components/admin/screen";
import { TotalsList } from "@/components/shop/totals";
import { formatDate, formatMoney, formatNumber, formatPercent } from "@/lib/format";
import { t } from "@/lib/i18n";
import { addressLines, getOrder, type InvoiceSeller, itemName } from "@/lib/orders";
import { sellerLines } from "@/lib/settings";

const texts = t.admin.invoice;

/** Made only of what was stored on the day of issue, so that it prints the same ever after. */
export async function Invoice({ id }: { id: string }) {
  const order = await getOrder(id);
  if (!order?.invoiced_at) notFound();
  const seller = order.invoice_seller as InvoiceSeller;
  const number = `${order.is_test ? "TEST-" : ""}${seller.prefix}${String(order.invoice_number).padStart(5, "0")}`;
  const money = (minor: number) => formatMoney(minor, order.currency);

  return (
    <Screen
      title={texts.title}
      back={{ href: `/admin/orders/${id}`, label: t.order.title(order.number) }}
      actions={<PrintButton label={texts.print} />}
    >
      <article className="grid max-w-3xl grid-cols-1 gap-10 border border-border bg-surface p-5 text-sm sm:p-12 print:border-0 print:bg-transparent print:p-0">
        <header className="flex flex-wrap justify-between gap-6">
          <div>
            <h2 className="mb-2 text-2xl">
              {texts.title} <bdi>{number}</bdi>
            </h2>
            <p>{formatDate(order.invoiced_at)}</p>
            <p>
              {t.order.title(order.number)} · {formatDate(order.created_at)}
            </p>
          </div>
          <Lines lines={sellerLines(seller)} />
        </header>
        <Lines lines={[...addressLines(order), order.email]} />
        <Table
          head={[t.fields.description, t.fields.quantity, t.fields.price_minor, t.fields.amount]}
          rows={order.order_items.map((item) => [
            itemName(item),
            formatNumber(item.quantity),
            money(item.unit_price_minor),
            money(item.unit_price_minor * item.quantity),
          ])}
        />
        <div className="ms-auto w-full max-w-xs">
          <TotalsList totals={{ ...order, refunded_minor: 0 }} />
        </div>
        {order.tax_lines.length > 0 && (
          <Table
            head={[texts.rate, texts.net, t.fields.tax_mode]}
            rows={order.tax_lines.map((line) => [
              formatPercent(line.percent),
              money(line.netMinor),
              money(line.taxMinor),
            ])}
          />
        )}
        {seller.taxNote && <p>{seller.taxNote}</p>}
      </article>
    </Screen>
  );
}

function Lines({ lines }: { lines: string[] }) {
  return <p className="whitespace-pre-line first-line:font-semibold">{lines.join("\n")}</p>;
}

function Table({ head, rows }: { head: string[]; rows: string[][] }) {
  const cell = "border-b border-border py-2 ps-3 text-end first:ps-0 first:text-start";
  return (
    <table className="w-full tabular-nums">
      <thead>
        <tr>
          {head.map((label) => (
            <th key={label} className={`${cell} font-medium text-muted-foreground`}>
              {label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            {row.map((text, column) => (
              <td key={column} className={cell}>
                {text}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

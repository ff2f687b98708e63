import { Form } from "@/components/ui/form";
import { Icon } from "@/components/ui/icon";
import { Link } from "@/components/ui/link";
import { Picture } from "@/components/ui/picture";
import { setQuantity } from "@/lib/actions/cart";
import type { CartLine } from "@/lib/cart";
import { formatMoney, formatNumber } from "@/lib/format";
import { t } from "@/lib/i18n";

export function CartLines({ lines, editable }: { lines: CartLine[]; editable?: boolean }) {
  return (
    <ul className={editable ? "divide-y divide-border border-y border-border *:py-6" : "grid gap-4"}>
      {lines.map((line) => (
        <li key={line.variantId} className="flex items-start gap-4">
          <div
            className={`relative aspect-4/5 shrink-0 overflow-hidden rounded-[min(var(--radius-card),0.75rem)] ${editable ? "w-20 sm:w-28" : "w-14"}`}
          >
            <Picture src={line.imageUrl} seed={line.slug} subject={line.name} sizes="7rem" />
          </div>
          <div className="grid min-w-0 flex-1 grid-cols-[1fr_auto] gap-x-4 gap-y-1">
            <Link href={`/products/${line.slug}`} className="font-medium hover:underline">
              {line.name}
            </Link>
            <p className="tabular-nums">{formatMoney(line.unitPriceMinor * line.quantity)}</p>
            <p className="col-span-2 text-sm text-muted-foreground">
              {line.variantName && <bdi>{line.variantName} · </bdi>}
              {formatNumber(line.quantity)} × {formatMoney(line.unitPriceMinor)}
            </p>
            {line.quantity > line.available && (
              <p className="col-span-2 text-sm font-medium text-danger">
                {line.available > 0 ? t.product.onlyLeft(formatNumber(line.available)) : t.product.soldOut}
              </p>
            )}
            {editable && <Stepper line={line} />}
          </div>
        </li>
      ))}
    </ul>
  );
}

function Stepper({ line }: { line: CartLine }) {
  const step = "grid size-11 place-items-center disabled:opacity-30";
  return (
    <Form
      action={setQuantity}
      values={{ variant: line.variantId }}
      className="col-span-2 mt-2 flex flex-wrap items-center justify-between"
    >
      <div className="flex items-center rounded-control border border-foreground/25">
        <button
          name="quantity"
          value={Math.min(line.quantity - 1, line.available)}
          aria-label={t.cart.fewer}
          className={step}
        >
          <Icon name="minus" className="size-4" />
        </button>
        <span className="min-w-6 text-center tabular-nums">{formatNumber(line.quantity)}</span>
        <button
          name="quantity"
          value={line.quantity + 1}
          disabled={line.quantity >= line.available}
          aria-label={t.cart.more}
          className={step}
        >
          <Icon name="plus" className="size-4" />
        </button>
      </div>
      <button name="quantity" value={0} className="link min-h-11 text-sm text-muted-foreground">
        {t.cart.remove}
      </button>
    </Form>
  );
}

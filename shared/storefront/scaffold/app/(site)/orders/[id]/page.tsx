import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { OrderSummary } from "@/components/shop/totals";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { formatDate, formatDateTime } from "@/lib/format";
import { t } from "@/lib/i18n";
import { addressLines, getOrder, isSale, paymentLabel, statusLabel } from "@/lib/orders";
import { offersWithdrawal } from "@/lib/policies";

// The address is the order's only key, so it is kept from search engines and other sites.
export const metadata: Metadata = { title: t.checkout.summary, robots: { index: false }, referrer: "same-origin" };

export default async function OrderPage({ params }: PageProps<"/orders/[id]">) {
  const order = (await getOrder((await params).id)) ?? notFound();
  const canWithdraw = offersWithdrawal && !order.withdrawn_at && isSale(order);

  return (
    <Page
      title={order.status === "confirmed" ? t.order.thanks : statusLabel(order)}
      eyebrow={`${t.order.title(order.number)} · ${formatDate(order.created_at)}`}
      intro={t.order.keepLink}
      narrow
    >
      <div className="grid gap-8">
        {order.withdrawn_at && <Notice>{t.withdrawal.received(formatDateTime(order.withdrawn_at))}</Notice>}
        <div className="rounded-card border border-border bg-surface p-6 sm:p-8">
          <OrderSummary order={order} />
        </div>
        <div className="grid gap-8 sm:grid-cols-2">
          <section>
            <h2 className="mb-2 text-lg">{t.checkout.delivery}</h2>
            <p className="whitespace-pre-line text-muted-foreground">
              {[order.shipping_name, ...addressLines(order)].join("\n")}
            </p>
            {order.tracking && (
              <p className="mt-2 wrap-anywhere">
                {t.fields.tracking}:{" "}
                {/^https?:\/\//.test(order.tracking) ? (
                  <a href={order.tracking} className="link">
                    {order.tracking}
                  </a>
                ) : (
                  order.tracking
                )}
              </p>
            )}
          </section>
          <section>
            <h2 className="mb-2 text-lg">{t.checkout.payment}</h2>
            <p className="flex items-center gap-2 text-muted-foreground">
              {paymentLabel(order)}
              {order.is_test && <Badge>{t.order.test}</Badge>}
            </p>
          </section>
        </div>
        <div className="flex flex-wrap items-center gap-6">
          <ButtonLink href="/shop">{t.cart.keepShopping}</ButtonLink>
          {canWithdraw && (
            <Link href={`/policies/withdraw?order=${order.number}`} className="link text-sm">
              {t.withdrawal.title}
            </Link>
          )}
        </div>
      </div>
    </Page>
  );
}

import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { CartLines } from "@/components/shop/cart-lines";
import { CheckoutForm } from "@/components/shop/checkout-form";
import { CouponForm } from "@/components/shop/coupon-form";
import { OpenPayment } from "@/components/shop/open-payment";
import { TotalsList } from "@/components/shop/totals";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { loadCart, quoteDelivery } from "@/lib/checkout/quote";
import { t } from "@/lib/i18n";
import { isLive } from "@/lib/mode";
import { firstValues } from "@/lib/query";
import { taxNotice } from "@/lib/settings";

export const metadata: Metadata = { title: t.checkout.title, robots: { index: false } };

export default async function CheckoutPage({ searchParams }: PageProps<"/checkout">) {
  const cart = await loadCart();
  if (cart.lines.length === 0) redirect("/cart");
  const delivery = await quoteDelivery(cart.lines, firstValues(await searchParams));

  return (
    <Page title={t.checkout.title}>
      <OpenPayment />
      {!isLive && <Notice className="mb-8">{t.checkout.previewNote}</Notice>}
      <div className="grid items-start gap-10 lg:grid-cols-[1fr_26rem] lg:gap-16">
        <section
          aria-label={t.checkout.summary}
          className="grid gap-6 rounded-card bg-muted p-6 sm:p-8 lg:sticky lg:top-28 lg:order-last"
        >
          <div className="flex items-baseline justify-between gap-4">
            <h2 className="text-subtitle">{t.checkout.summary}</h2>
            <Link href="/cart" className="link text-sm">
              {t.checkout.editCart}
            </Link>
          </div>
          <CartLines lines={cart.lines} />
          <CouponForm cart={cart} />
          <TotalsList totals={cart.totalsWith(delivery.rate)} withShipping={Boolean(delivery.rate)} />
          {cart.settings.tax.mode === "exempt" && (
            <p className="text-sm text-muted-foreground">{taxNotice(cart.settings)}</p>
          )}
        </section>
        <CheckoutForm cart={cart} delivery={delivery} />
      </div>
    </Page>
  );
}

import type { Metadata } from "next";
import { CartLines } from "@/components/shop/cart-lines";
import { CouponForm } from "@/components/shop/coupon-form";
import { OpenPayment } from "@/components/shop/open-payment";
import { TotalsList } from "@/components/shop/totals";
import { Button, ButtonLink } from "@/components/ui/button";
import { Empty, Page } from "@/components/ui/page";
import { loadCart } from "@/lib/checkout/quote";
import { t } from "@/lib/i18n";

export const metadata: Metadata = { title: t.nav.cart, robots: { index: false } };

export default async function CartPage() {
  const cart = await loadCart();
  if (cart.lines.length === 0) {
    return (
      <Page title={t.nav.cart}>
        <Empty message={t.cart.empty}>
          <ButtonLink href="/shop">{t.cart.keepShopping}</ButtonLink>
        </Empty>
      </Page>
    );
  }

  return (
    <Page title={t.nav.cart}>
      <OpenPayment />
      <div className="grid items-start gap-10 lg:grid-cols-[1fr_24rem] lg:gap-16">
        <CartLines lines={cart.lines} editable />
        <div className="grid gap-6 rounded-card bg-muted p-6 sm:p-8">
          <CouponForm cart={cart} />
          <TotalsList totals={cart.totalsWith()} withShipping={false} />
          <p className="text-sm text-muted-foreground">{t.cart.shippingLater}</p>
          {cart.isAvailable ? (
            <ButtonLink href="/checkout">{t.checkout.title}</ButtonLink>
          ) : (
            <Button disabled>{t.checkout.title}</Button>
          )}
        </div>
      </div>
    </Page>
  );
}

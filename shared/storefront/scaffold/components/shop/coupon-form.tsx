import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { applyCoupon, removeCoupon } from "@/lib/actions/cart";
import type { Cart } from "@/lib/checkout/quote";
import { formatMoney } from "@/lib/format";
import { t } from "@/lib/i18n";

export function CouponForm({ cart }: { cart: Cart }) {
  const { coupon } = cart;
  if (!coupon) {
    return (
      <Form action={applyCoupon} className="grid grid-cols-[1fr_auto] items-end gap-2">
        <Field
          label={t.fields.code}
          name="code"
          required
          maxLength={60}
          autoComplete="off"
          autoCapitalize="characters"
        />
        <Button variant="secondary">{t.cart.apply}</Button>
      </Form>
    );
  }

  const isBelowMinimum = cart.totalsWith().subtotal_minor < coupon.min_subtotal_minor;
  return (
    <form action={removeCoupon} className="flex items-center justify-between gap-3 text-sm">
      <p>
        {t.fields.code} <strong>{coupon.code}</strong>
        {isBelowMinimum && (
          <span className="block text-danger">{t.cart.couponMinimum(formatMoney(coupon.min_subtotal_minor))}</span>
        )}
      </p>
      <button className="link min-h-11 text-muted-foreground">{t.cart.remove}</button>
    </form>
  );
}

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox, Choice, Field, Select, TextArea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { SyncToUrl } from "@/components/ui/sync-to-url";
import { placeOrder } from "@/lib/actions/checkout";
import { type Cart, type Delivery, paymentMethods } from "@/lib/checkout/quote";
import { countryOptions, sellsFromEu } from "@/lib/countries";
import { formatMoney } from "@/lib/format";
import { t } from "@/lib/i18n";
import { policyLinks } from "@/lib/policies";

export function CheckoutForm({ cart, delivery }: { cart: Cart; delivery: Delivery }) {
  const methods = paymentMethods(cart.settings);
  const total = cart.totalsWith(delivery.rate).total_minor;

  return (
    <Form action={placeOrder} values={{ attempt: crypto.randomUUID(), total }} className="grid gap-10">
      <Step title={t.checkout.contact}>
        <Field
          label={t.fields.email}
          name="email"
          type="email"
          autoComplete="email"
          required
          className="col-span-full"
        />
        <Field label={t.fields.name} name="name" autoComplete="name" required maxLength={200} />
        <Field label={t.form.optional(t.fields.phone)} name="phone" type="tel" autoComplete="tel" maxLength={40} />
      </Step>

      <Step title={t.checkout.delivery}>
        <SyncToUrl names={["country", "rate"]}>
          <Select
            label={t.fields.country}
            name="country"
            autoComplete="country"
            defaultValue={delivery.country}
            options={countryOptions(delivery.countries)}
            className="col-span-full"
          />
          <div key={delivery.country} className="col-span-full grid gap-3">
            {delivery.rates.map((rate) => {
              const price = cart.totalsWith(rate).shipping_minor;
              return (
                <Choice
                  key={rate.id}
                  name="rate"
                  value={rate.id}
                  defaultChecked={rate === delivery.rate}
                  label={rate.name}
                  hint={rate.description}
                  aside={price > 0 ? formatMoney(price) : t.checkout.free}
                />
              );
            })}
            {!delivery.rate && <Notice>{t.checkout.noDelivery}</Notice>}
          </div>
        </SyncToUrl>
        {!delivery.rate?.is_pickup && (
          <>
            <Field
              label={t.fields.address}
              name="address"
              autoComplete="street-address"
              required
              maxLength={200}
              className="col-span-full"
            />
            <Field label={t.fields.postal_code} name="postal_code" autoComplete="postal-code" maxLength={20} />
            <Field label={t.fields.city} name="city" autoComplete="address-level2" required maxLength={200} />
            <Field
              label={t.form.optional(t.fields.region)}
              name="region"
              autoComplete="address-level1"
              maxLength={200}
              className="col-span-full"
            />
          </>
        )}
        <TextArea
          label={t.form.optional(t.fields.note)}
          name="note"
          rows={2}
          maxLength={1000}
          className="col-span-full"
        />
      </Step>

      <Step title={t.checkout.payment}>
        <div className="col-span-full grid gap-3">
          {methods.map((method) => (
            <Choice
              key={method}
              name="method"
              value={method}
              defaultChecked={method === methods[0]}
              label={t.checkout.methods[method]}
            />
          ))}
          {methods.length === 0 && <Notice>{t.checkout.noPayment}</Notice>}
        </div>
      </Step>

      <div className="grid gap-4">
        <Checkbox name="terms" required label={t.checkout.acceptTerms} />
        <p className="flex flex-wrap gap-x-5 gap-y-2 text-sm text-muted-foreground">
          {policyLinks.slice(0, 3).map(({ label, href }) => (
            <a key={href} href={href} target="_blank" className="link">
              {label}
            </a>
          ))}
        </p>
        <p className="mt-2 flex justify-between text-lg font-semibold">
          <span>{t.totals.total}</span>
          <span className="tabular-nums">{formatMoney(total)}</span>
        </p>
        <Button disabled={!delivery.rate || methods.length === 0}>
          {sellsFromEu ? t.checkout.orderAndPay : t.checkout.order}
        </Button>
      </div>
    </Form>
  );
}

function Step({ title, children }: { title: string; children: ReactNode }) {
  return (
    <fieldset className="grid min-w-0 gap-4 sm:grid-cols-2">
      <legend className="mb-5">
        <h2 className="text-subtitle">{title}</h2>
      </legend>
      {children}
    </fieldset>
  );
}

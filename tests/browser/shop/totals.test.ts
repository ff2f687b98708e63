import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import {
  chargeStep,
  decimalsOf,
  fromStripeAmount,
  toDecimal,
  toMinor,
  toStripeAmount,
} from "../../../shared/storefront/scaffold/lib/money.ts";
import { type Basket, priceOrder, sum } from "../../../shared/storefront/scaffold/lib/pricing.ts";

const SEEDED = { seed: 20, numRuns: 2000 };

const amount = fc.oneof(fc.nat(30), fc.nat(100_000), fc.nat(10_000_000_000));
const percent = fc.oneof(
  fc.constantFrom(0, 5.5, 8.875, 20),
  fc.nat(100_000).map((thousandths) => thousandths / 1000),
);
const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined, freq: 3 });

function baskets(currency: string): fc.Arbitrary<Basket> {
  const line = fc.record({
    unitPriceMinor: amount,
    quantity: fc.integer({ min: 1, max: 99 }),
    taxPercent: fc.option(percent),
  });
  const coupon = fc.oneof(
    fc.record({ kind: fc.constant("percent"), value: fc.nat(100), min_subtotal_minor: amount }),
    fc.record({ kind: fc.constantFrom("fixed", "free_shipping"), value: amount, min_subtotal_minor: amount }),
  );
  return fc.record({
    lines: fc.array(line, { minLength: 1, maxLength: 8 }),
    coupon: maybe(coupon),
    shipping: maybe(fc.record({ price_minor: amount, free_over_minor: fc.option(amount) })),
    tax: fc.record({ mode: fc.constantFrom("unset", "included", "added", "exempt"), percent }),
    step: fc.constant(chargeStep(currency)),
  });
}

for (const currency of ["JPY", "ISK", "EUR", "MGA", "KWD"]) {
  test(`lines, discount, shipping and tax add up to the amount charged in ${currency} (${decimalsOf(currency)} decimals)`, () => {
    const property = fc.property(baskets(currency), (basket) => {
      const totals = priceOrder(basket);
      const lines = sum(basket.lines.map((line) => line.unitPriceMinor * line.quantity));
      const taxable = lines - totals.discount_minor + totals.shipping_minor;
      const added = basket.tax.mode === "added" ? totals.tax_minor : 0;
      const charged = toStripeAmount(totals.total_minor, currency);

      assert.equal(totals.subtotal_minor, lines);
      assert.equal(fromStripeAmount(charged, currency), taxable + added + totals.rounding_minor);
      assert.ok(Number.isSafeInteger(charged) && charged >= 0);
      assert.ok(currency !== "KWD" || charged % 10 === 0);
      assert.ok(totals.discount_minor >= 0 && totals.discount_minor <= lines);
      assert.ok(totals.rounding_minor <= 0 && -totals.rounding_minor < basket.step);
      assert.equal(toMinor(Number(toDecimal(lines, currency)), currency), lines);

      if (basket.tax.mode !== "added" && basket.tax.mode !== "included") return assert.equal(totals.tax_minor, 0);
      assert.equal(sum(totals.tax_lines.map((line) => line.netMinor + line.taxMinor)), taxable + added);
      assert.equal(sum(totals.tax_lines.map((line) => line.taxMinor)), totals.tax_minor);
      for (const line of totals.tax_lines) {
        assert.ok(line.netMinor >= 0 && Math.abs(line.taxMinor - (line.netMinor * line.percent) / 100) <= 1.01);
      }
    });
    fc.assert(property, SEEDED);
  });
}

test("a discount is shared between two tax rates by value", () => {
  const totals = priceOrder({
    lines: [
      { unitPriceMinor: 1055, quantity: 2, taxPercent: 5.5 },
      { unitPriceMinor: 2400, quantity: 1, taxPercent: null },
    ],
    coupon: { kind: "percent", value: 50, min_subtotal_minor: 0 },
    shipping: { price_minor: 600, free_over_minor: 4000 },
    tax: { mode: "included", percent: 20 },
    step: 1,
  });
  assert.equal(totals.total_minor, 2855);
  assert.deepEqual(totals.tax_lines, [
    { percent: 20, netMinor: 1500, taxMinor: 300 },
    { percent: 5.5, netMinor: 1000, taxMinor: 55 },
  ]);
});

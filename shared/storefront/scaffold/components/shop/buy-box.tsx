"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Chip, inputClass } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { addToCart } from "@/lib/actions/cart";

/** A variant, already in the shop's words. */
export interface Offer {
  id: string;
  name: string;
  price: string;
  formerPrice?: string;
  availability: string;
  isSoldOut: boolean;
}

interface Props {
  offers: Offer[];
  priceNote: string;
  labels: Record<"option" | "quantity" | "add" | "viewCart", string>;
}

export function BuyBox({ offers, priceNote, labels }: Props) {
  const [chosenId, choose] = useState<string>();
  const offer = offers.find(({ id }) => id === chosenId) ?? offers.find(({ isSoldOut }) => !isSoldOut) ?? offers[0];
  const hasOptions = offers.length > 1 || offer.name !== "";

  return (
    <Form
      action={addToCart}
      values={hasOptions ? {} : { variant: offer.id }}
      className="grid gap-6"
      next={
        <Link href="/cart" className="link ms-1 text-foreground">
          {labels.viewCart}
        </Link>
      }
    >
      <div aria-live="polite">
        <p className="flex flex-wrap items-baseline gap-x-3 text-2xl">
          <span>{offer.price}</span>
          {offer.formerPrice && <s className="text-lg text-muted-foreground">{offer.formerPrice}</s>}
        </p>
        <p className="mt-1 text-sm text-muted-foreground">{priceNote}</p>
      </div>

      {hasOptions && (
        <fieldset className="flex flex-wrap gap-2">
          <legend className="mb-2 text-sm font-medium">{labels.option}</legend>
          {offers.map(({ id, name, price, isSoldOut }) => (
            <Chip key={id} name="variant" value={id} checked={id === offer.id} onChange={() => choose(id)}>
              <span className={isSoldOut ? "line-through" : undefined}>{name || price}</span>
            </Chip>
          ))}
        </fieldset>
      )}

      <div className="grid grid-cols-[5.5rem_1fr] gap-3">
        <input
          type="number"
          name="quantity"
          aria-label={labels.quantity}
          defaultValue={1}
          min={1}
          max={99}
          required
          className={`${inputClass} text-center`}
        />
        <Button disabled={offer.isSoldOut}>{offer.isSoldOut ? offer.availability : labels.add}</Button>
        {!offer.isSoldOut && (
          <p className="col-span-2 flex items-center gap-2 text-sm text-muted-foreground">
            <span className="size-2 rounded-full bg-success" />
            {offer.availability}
          </p>
        )}
      </div>
    </Form>
  );
}

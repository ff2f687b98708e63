// A short form that becomes a site spec, for making a site with no model.
import { Plus } from "lucide-react";
import { useState } from "react";
import { type Conversation, receiptOf } from "../chat/conversation";
import { stored } from "../stored";
import { Field, Select, type Values } from "../ui/forms";
import { LOOKS } from "./looks";

const TYPES: Record<string, string> = {
  shop: "A shop",
  booking: "Bookings",
  portfolio: "A portfolio",
  blog: "A blog",
};
const LANGUAGES = { en: "English", fr: "Français", de: "Deutsch", es: "Español", ar: "العربية" };

/** The heading of the section that lists what a site offers, in its language. */
const LISTINGS: Record<string, { kind: string; titles: Record<string, string> }> = {
  shop: {
    kind: "products",
    titles: {
      en: "Our products",
      fr: "Nos produits",
      de: "Unsere Produkte",
      es: "Nuestros productos",
      ar: "منتجاتنا",
    },
  },
  booking: {
    kind: "services",
    titles: {
      en: "Our services",
      fr: "Nos prestations",
      de: "Unser Angebot",
      es: "Nuestros servicios",
      ar: "خدماتنا",
    },
  },
  portfolio: {
    kind: "contact",
    titles: { en: "Get in touch", fr: "Contact", de: "Kontakt", es: "Contacto", ar: "تواصل معنا" },
  },
  blog: {
    kind: "posts",
    titles: {
      en: "Latest posts",
      fr: "Derniers articles",
      de: "Neue Beiträge",
      es: "Últimas entradas",
      ar: "أحدث المقالات",
    },
  },
};

/** Kept until the site is made, so that a refusal costs no typing. */
const unfinished = stored<Values>(sessionStorage, "site-form", {});

const offerFields = (values: Values) => Object.keys(values).filter((field) => field.startsWith("offer-"));

function named(type: "region" | "currency", codes: string[]) {
  const names = new Intl.DisplayNames("en", { type, fallback: "none" });
  const known = codes.flatMap((code) => (names.of(code) ? [[code, names.of(code)!] as const] : []));
  return Object.fromEntries(known.toSorted(([, a], [, b]) => a.localeCompare(b)));
}

/** `Intl` has no list of countries, but it names each, and replaces a code that is retired. */
function countries() {
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  const codes = letters.flatMap((first) => letters.map((second) => first + second));
  const groupings = ["EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"];
  return codes.filter(
    (code) => new Intl.Locale("en", { region: code }).region === code && !groupings.includes(code),
  );
}

export function SiteFields() {
  const before = unfinished.get();
  const field = (name: string) => ({ name, defaultValue: before[name] });
  const [type, setType] = useState(before.type ?? "shop");
  const [offers, setOffers] = useState(offerFields(before).length + 1);
  const [choices] = useState(() => ({
    countries: { "": "Choose…", ...named("region", countries()) },
    currencies: { "": "Choose…", ...named("currency", Intl.supportedValuesOf("currency")) },
  }));
  const sells = type === "shop" || type === "booking";
  const offer = type === "shop" ? "product" : "service";
  return (
    <>
      <Field label="Headline" {...field("headline")} placeholder="Stoneware for every day" required />
      <Field
        label="A sentence about it"
        {...field("about")}
        placeholder="Mugs and bowls, glazed by hand in small batches."
      />
      <div className="pair">
        <Select label="Kind of site" name="type" options={TYPES} value={type} onChange={setType} />
        <Select label="Language" {...field("language")} options={LANGUAGES} />
        <Select label="Your country" {...field("country")} options={choices.countries} required />
        {sells && <Select label="Currency" {...field("currency")} options={choices.currencies} required />}
      </div>
      <fieldset className="looks">
        <legend>Look</legend>
        {Object.entries(LOOKS).map(([name, { colors }]) => (
          <label key={name} style={{ background: colors.background, color: colors.foreground }}>
            <input
              className="unseen"
              type="radio"
              name="look"
              value={name}
              defaultChecked={name === (before.look ?? "Clay")}
            />
            {name}
            <i style={{ background: colors.primary, boxShadow: `12px 0 ${colors.accent}` }} />
          </label>
        ))}
      </fieldset>
      {sells && (
        <>
          {Array.from({ length: offers }, (_, index) => (
            <div key={index} className="pair offer">
              <Field label={`Name of ${offer} ${index + 1}`} {...field(`offer-${index}`)} />
              <Field label="Price" {...field(`price-${index}`)} inputMode="decimal" />
            </div>
          ))}
          <button type="button" className="quiet" onClick={() => setOffers(offers + 1)}>
            <Plus /> Another {offer}
          </button>
        </>
      )}
    </>
  );
}

export async function makeSite(conversation: Conversation, name: string, values: Values) {
  unfinished.set(values);
  await conversation.runTool(`Make ${name}`, "generate_store_with_seo", { spec: specOf(name, values) });
  if (receiptOf(conversation.chat.lastMessage)?.status === "committed") unfinished.set({});
}

function specOf(name: string, values: Values) {
  const { type = "shop", language = "en", headline, about, country, currency } = values;
  const offers = offerFields(values).map((field) => ({
    name: values[field],
    price: values[field.replace("offer", "price")] ?? "",
  }));
  const { kind, titles } = LISTINGS[type]!;
  return {
    type,
    name,
    language,
    country,
    currency,
    tagline: headline,
    description: about,
    time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    design: LOOKS[values.look as keyof typeof LOOKS],
    sections: [
      { kind: "hero", title: headline, text: about },
      { kind, title: titles[language] },
    ],
    products: type === "shop" ? offers : [],
    services: type === "booking" ? offers.map((offer) => ({ ...offer, minutes: 60 })) : [],
    real_catalog: true,
  };
}

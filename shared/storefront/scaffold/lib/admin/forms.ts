import { sellsFromEu } from "@/lib/countries";
import { t } from "@/lib/i18n";
import { type FieldSpec, optionsOf, SLUG } from "./fields";

const { hints } = t.admin;

export const PRODUCT_FIELDS: FieldSpec[] = [
  { name: "name", kind: "text" },
  { name: "description", kind: "markdown", blank: "", hint: hints.markdown },
  { name: "category_id", kind: "select", blank: null },
  { name: "status", kind: "select", options: optionsOf(t.admin.productStatus) },
  SLUG,
  { name: "tax_percent", kind: "percent", blank: null, hint: hints.standardRate },
  { name: "featured", kind: "checkbox" },
  { name: "is_sample", kind: "checkbox" },
];

/** A variant's fields, less its name. */
export const OFFER_FIELDS: FieldSpec[] = [
  { name: "price_minor", kind: "money" },
  { name: "compare_at_minor", kind: "money", blank: null },
  { name: "stock", kind: "integer", blank: null, hint: hints.unlimited },
  { name: "sku", kind: "text", blank: null },
  { name: "weight_grams", kind: "integer", blank: 0 },
];

export const VARIANT_FIELDS: FieldSpec[] = [
  { name: "name", kind: "text", blank: "", hint: hints.variant },
  ...OFFER_FIELDS,
];

const taxModes = optionsOf(t.admin.taxModes).filter(({ value }) => !(sellsFromEu && value === "added"));

export const SETTINGS_FIELDS: FieldSpec[] = [
  { name: "legal_name", kind: "text", blank: "" },
  { name: "email", kind: "email", blank: "", hint: hints.ownerEmail },
  { name: "address", kind: "lines", blank: "" },
  { name: "phone", kind: "text", blank: "" },
  { name: "registration", kind: "text", blank: "" },
  { name: "vat_id", kind: "text", blank: "" },
  { name: "invoice_prefix", kind: "text", blank: "" },
  { name: "tax_mode", kind: "select", options: taxModes },
  { name: "tax_percent", kind: "percent", blank: 0 },
  { name: "tax_note", kind: "lines", blank: "", hint: hints.taxNote },
  { name: "pay_on_delivery", kind: "checkbox" },
];

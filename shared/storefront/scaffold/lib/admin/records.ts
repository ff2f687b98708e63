import type { SupabaseClient } from "@supabase/supabase-js";
import { countryName } from "@/lib/countries";
import type { Database, Tables } from "@/lib/database.types";
import { formatDate, formatDay, formatMinutes, formatMoney, formatPercent } from "@/lib/format";
import { t } from "@/lib/i18n";
import { ACTIVE, type FieldSpec, optionsOf, POSITION, type Row, SLUG } from "./fields";
import type { AdminDb } from "./session";

// Tables that need no screen of their own. Describe one here and it has a list and a form at /admin/<key>.

type Table = keyof Database["public"]["Tables"];

export interface RecordType<Stored = Row> {
  table: Table;
  /** Columns to sort the list by. A leading minus sorts downwards. */
  order: string[];
  fields: FieldSpec[];
  summary(row: Stored): { title: string; detail?: string; amount?: string; badge?: string | false };
}

function describe<Name extends Table>(type: RecordType<Tables<Name>> & { table: Name }): RecordType {
  return type as RecordType;
}

const { hints, couponKinds } = t.admin;

/** 1 January 2024 was a Monday. */
const WEEKDAYS = Object.fromEntries(
  [1, 2, 3, 4, 5, 6, 7].map((day) => [day, formatDay(`2024-01-0${day}`, { weekday: "long" })]),
);

export const RECORDS = {
  categories: describe({
    table: "categories",
    order: ["position", "name"],
    fields: [{ name: "name", kind: "text" }, SLUG, { name: "description", kind: "lines", blank: "" }, POSITION],
    summary: (category) => ({ title: category.name, detail: category.description }),
  }),
  coupons: describe({
    table: "coupons",
    order: ["-created_at"],
    fields: [
      { name: "code", kind: "code" },
      { name: "kind", kind: "select", options: optionsOf(couponKinds) },
      { name: "value", kind: (row) => (row.kind === "fixed" ? "money" : "integer"), blank: 0, hint: hints.couponValue },
      { name: "min_subtotal_minor", kind: "money", blank: 0 },
      { name: "max_uses", kind: "integer", blank: null, hint: hints.unlimited },
      { name: "expires_at", kind: "endOfDay", blank: null },
      ACTIVE,
    ],
    summary: ({ code, kind, value, expires_at, active }) => ({
      title: code,
      detail: expires_at ? `${t.fields.expires_at} ${formatDate(expires_at)}` : undefined,
      amount: { percent: formatPercent(value), fixed: formatMoney(value) }[kind] ?? couponKinds.free_shipping,
      badge: !active && t.admin.inactive,
    }),
  }),
  shipping: describe({
    table: "shipping_rates",
    order: ["position", "price_minor"],
    fields: [
      { name: "name", kind: "text" },
      { name: "description", kind: "text", blank: "" },
      { name: "price_minor", kind: "money" },
      { name: "free_over_minor", kind: "money", blank: null },
      { name: "min_weight_grams", kind: "integer", blank: 0 },
      { name: "max_weight_grams", kind: "integer", blank: null, hint: hints.unlimited },
      { name: "countries", kind: "countries", blank: [], hint: hints.countries },
      POSITION,
      { name: "is_pickup", kind: "checkbox" },
      ACTIVE,
    ],
    summary: (rate) => ({
      title: rate.name,
      detail: rate.is_pickup ? rate.description : rate.countries.map(countryName).join(", ") || t.admin.anywhere,
      amount: formatMoney(rate.price_minor),
      badge: !rate.active && t.admin.inactive,
    }),
  }),
  posts: describe({
    table: "posts",
    order: ["-created_at"],
    fields: [
      { name: "title", kind: "text" },
      SLUG,
      { name: "excerpt", kind: "lines", blank: "" },
      { name: "body", kind: "markdown", blank: "", hint: hints.markdown },
      { name: "published_at", kind: "startOfDay", blank: null, hint: hints.draft },
    ],
    summary: (post) => ({
      title: post.title,
      detail: post.published_at ? formatDate(post.published_at) : undefined,
      badge: !post.published_at && t.admin.productStatus.draft,
    }),
  }),
  services: describe({
    table: "services",
    order: ["position", "name"],
    fields: [
      { name: "name", kind: "text" },
      SLUG,
      { name: "description", kind: "lines", blank: "" },
      { name: "duration_minutes", kind: "integer", initial: 60 },
      { name: "capacity", kind: "integer", initial: 1 },
      { name: "price_minor", kind: "money", blank: 0 },
      POSITION,
      ACTIVE,
      { name: "is_sample", kind: "checkbox" },
    ],
    summary: (service) => ({
      title: service.name,
      detail: formatMinutes(service.duration_minutes),
      amount: formatMoney(service.price_minor),
      badge: service.active ? service.is_sample && t.product.sample : t.admin.inactive,
    }),
  }),
  hours: describe({
    table: "opening_hours",
    order: ["weekday", "opens"],
    fields: [
      { name: "weekday", kind: "select", options: optionsOf(WEEKDAYS) },
      { name: "service_id", kind: "select", blank: null, hint: hints.allServices },
      { name: "opens", kind: "time" },
      { name: "closes", kind: "time" },
    ],
    summary: (hours) => ({
      title: WEEKDAYS[hours.weekday],
      amount: `${hours.opens.slice(0, 5)}–${hours.closes.slice(0, 5)}`,
    }),
  }),
  closures: describe({
    table: "closures",
    order: ["-first_day"],
    fields: [
      { name: "first_day", kind: "day" },
      { name: "last_day", kind: "day" },
    ],
    summary: (closure) => ({ title: `${formatDay(closure.first_day)} – ${formatDay(closure.last_day)}` }),
  }),
};

export type RecordKey = keyof typeof RECORDS;

export function isRecordKey(key: string): key is RecordKey {
  return Object.hasOwn(RECORDS, key);
}

/** The table behind a record type, untyped, since which one it is depends on the address. */
export function tableOf(db: AdminDb, key: RecordKey) {
  return (db as SupabaseClient).from(RECORDS[key].table);
}

import { z } from "zod";
import type { Option } from "@/components/ui/field";
import { COUNTRIES } from "@/lib/countries";
import { dayOf, momentOn } from "@/lib/format";
import { checkbox, email, Refusal } from "@/lib/forms";
import { t } from "@/lib/i18n";
import { decimalsOf, toDecimal, toMinor } from "@/lib/money";
import { site } from "@/lib/site";
import { slugify } from "@/lib/text";

// The back office's forms are lists of fields. A field's kind says how it is shown, checked and stored.

export type Row = Record<string, unknown>;

const number = z
  .string()
  .regex(/^\d*\.?\d+$/)
  .transform(Number);

export function moneyIn(currency: string) {
  const isWholeMinorUnits = (major: number) => Number(major.toFixed(decimalsOf(currency))) === major;
  return number.pipe(z.number().max(1e10).refine(isWholeMinorUnits)).transform((major) => toMinor(major, currency));
}

/** From what was typed to what is stored. */
const KINDS = {
  text: z.string().max(500),
  email,
  code: z.string().max(60).toUpperCase(),
  slug: z.string().transform(slugify),
  lines: z.string().max(2000),
  markdown: z.string().max(100_000),
  select: z.string(),
  checkbox,
  integer: number.pipe(z.number().int().max(1e9)),
  percent: number.pipe(z.number().max(100)),
  money: moneyIn(site.currency),
  day: z.iso.date(),
  startOfDay: z.iso.date().transform((day) => momentOn(day, "00:00:00")),
  endOfDay: z.iso.date().transform((day) => momentOn(day, "23:59:59")),
  time: z.iso.time(),
  countries: z
    .string()
    .transform((codes) =>
      codes
        .toUpperCase()
        .split(/[\s,;]+/)
        .filter(Boolean),
    )
    .pipe(z.array(z.enum(COUNTRIES))),
};

export type Kind = keyof typeof KINDS;

export interface FieldSpec {
  /** The column, the input's name, and the key of its label. */
  name: keyof typeof t.fields;
  /** A function, where the kind depends on another field. */
  kind: Kind | ((row: Row) => Kind);
  /** What is stored when it is left empty. Without this the field is required. */
  blank?: unknown;
  /** Its value in a new record. */
  initial?: unknown;
  hint?: string;
  placeholder?: string;
  options?: Option[];
}

export function kindOf(field: FieldSpec, row: Row): Kind {
  return typeof field.kind === "function" ? field.kind(row) : field.kind;
}

export function readFields(fields: FieldSpec[], form: FormData): Row {
  const typed: Row = Object.fromEntries(form);
  const row: Row = {};
  for (const field of fields) {
    const kind = kindOf(field, typed);
    const text = String(typed[field.name] ?? "").trim();
    const isBlank = text === "" && kind !== "checkbox";
    const value = isBlank ? field.blank : KINDS[kind].safeParse(text).data;
    if (value === undefined) throw new Refusal(t.form.invalid(t.fields[field.name]));
    row[field.name] = value;
  }
  if (row.slug === "") row.slug = slugify(String(row.name ?? row.title)) || crypto.randomUUID().slice(0, 8);
  return row;
}

/** From what is stored to what an input shows. */
export function inputValue(kind: Kind, value: unknown): string {
  if (value === null || value === undefined) return "";
  if (kind === "money") return toDecimal(Number(value), site.currency);
  if (kind === "startOfDay" || kind === "endOfDay") return dayOf(String(value));
  if (kind === "time") return String(value).slice(0, 5);
  return Array.isArray(value) ? value.join(", ") : String(value);
}

export function optionsOf(labels: Record<string, string>): Option[] {
  return Object.entries(labels).map(([value, label]) => ({ value, label }));
}

export const SLUG: FieldSpec = { name: "slug", kind: "slug", blank: "", hint: t.admin.hints.slug };
export const POSITION: FieldSpec = { name: "position", kind: "integer", blank: 0 };
export const ACTIVE: FieldSpec = { name: "active", kind: "checkbox", initial: true };

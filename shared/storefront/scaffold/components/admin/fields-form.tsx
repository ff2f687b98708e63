import type { ComponentProps } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox, Field, type Option, Select, TextArea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { type FieldSpec, inputValue, type Kind, kindOf, type Row } from "@/lib/admin/fields";
import { t } from "@/lib/i18n";
import { site } from "@/lib/site";

interface Props extends Omit<ComponentProps<typeof Form>, "children"> {
  fields: FieldSpec[];
  /** Absent for a new record. */
  row?: Row;
  /** The choices of a select that points at another table, by the field's name. */
  related?: Record<string, { id: string; name: string }[]>;
}

export function FieldsForm({ fields, row, related = {}, className = "sm:grid-cols-2", ...form }: Props) {
  return (
    <Form {...form} className={`grid gap-4 ${className}`}>
      {fields.map((field) => {
        const value = row ? row[field.name] : field.initial;
        const linked = related[field.name]?.map(({ id, name }) => ({ value: id, label: name })) ?? [];
        const options = field.options ?? [{ value: "", label: "—" }, ...linked];
        // The key resets an input whose stored value has changed, such as the stock after a sale.
        return (
          <Input
            key={`${field.name} ${value}`}
            field={field}
            kind={kindOf(field, row ?? {})}
            value={value}
            options={options}
          />
        );
      })}
      <Button className="col-span-full mt-1 justify-self-start">{t.admin.save}</Button>
    </Form>
  );
}

const NUMBER = { type: "number", min: 0, step: "any" };

const INPUTS: Partial<Record<Kind, ComponentProps<"input">>> = {
  integer: NUMBER,
  percent: NUMBER,
  money: NUMBER,
  email: { type: "email" },
  day: { type: "date" },
  startOfDay: { type: "date" },
  endOfDay: { type: "date" },
  time: { type: "time" },
};

function Input({ field, kind, value, options }: { field: FieldSpec; kind: Kind; value: unknown; options: Option[] }) {
  const { name, hint, placeholder } = field;
  const label = field.kind === "money" ? `${t.fields[name]} (${site.currency})` : t.fields[name];
  if (kind === "checkbox")
    return <Checkbox name={name} label={label} defaultChecked={value === true} className="col-span-full" />;

  const shared = { name, label, hint, required: field.blank === undefined, defaultValue: inputValue(kind, value) };
  if (kind === "select") return <Select {...shared} options={options} />;
  if (kind === "lines" || kind === "markdown")
    return <TextArea {...shared} placeholder={placeholder} rows={kind === "lines" ? 3 : 8} className="col-span-full" />;
  return <Field {...shared} {...INPUTS[kind]} placeholder={placeholder} />;
}

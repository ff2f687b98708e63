import { z } from "zod";
import { t } from "@/lib/i18n";

/** What a form shows after its action has run. */
export interface FormState {
  error?: string;
  /** The name of the field at fault. */
  field?: string;
  done?: string;
}

export type FormAction = (previous: FormState, form: FormData) => Promise<FormState>;

/** Thrown by an action that has a reason which the visitor should read. */
export class Refusal extends Error {}

/** Makes a server action that validates its form. `run` may return a message of success. */
export function formAction<Schema extends z.ZodType>(
  schema: Schema,
  run: (input: z.output<Schema>, form: FormData) => Promise<string | void>,
): FormAction {
  return async (_previous, form) => {
    const parsed = schema.safeParse(Object.fromEntries(form));
    if (!parsed.success) return invalidField(String(parsed.error.issues[0].path[0]));
    try {
      return { done: (await run(parsed.data, form)) ?? "" };
    } catch (error) {
      if (error instanceof Refusal) return { error: error.message };
      throw error;
    }
  };
}

function invalidField(field: string): FormState {
  const labels: Record<string, string | undefined> = t.fields;
  const label = labels[field];
  return { field, error: label ? t.form.invalid(label) : t.form.outdated };
}

export const text = (max = 200) => z.string().trim().min(1).max(max);
export const optionalText = (max = 200) => z.string().trim().max(max).default("");
export const email = z.string().trim().toLowerCase().max(254).regex(z.regexes.html5Email);
export const checkbox = z.preprocess((value) => value === "on", z.boolean());
export const id = z.guid();

import { Button } from "@/components/ui/button";
import { inputClass } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { subscribe } from "@/lib/actions/contact";
import { t } from "@/lib/i18n";

export function NewsletterForm() {
  return (
    <Form action={subscribe} resetWhenDone className="flex w-full max-w-md flex-wrap gap-3">
      <input
        type="email"
        name="email"
        autoComplete="email"
        required
        aria-label={t.fields.email}
        placeholder={t.fields.email}
        className={`${inputClass} flex-1 basis-44`}
      />
      <Button>{t.contact.subscribe}</Button>
    </Form>
  );
}

import { Button } from "@/components/ui/button";
import { Field, TextArea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { sendMessage } from "@/lib/actions/contact";
import { t } from "@/lib/i18n";

export function ContactForm() {
  return (
    <Form action={sendMessage} resetWhenDone className="grid gap-5 sm:grid-cols-2">
      <Field label={t.fields.name} name="name" autoComplete="name" required maxLength={200} />
      <Field label={t.fields.email} name="email" type="email" autoComplete="email" required />
      <TextArea label={t.contact.message} name="body" rows={6} required maxLength={5000} className="col-span-full" />
      <Button className="justify-self-start">{t.contact.send}</Button>
    </Form>
  );
}

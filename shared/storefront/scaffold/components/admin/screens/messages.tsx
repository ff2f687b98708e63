import { DeleteButton, List, PAGE_SIZE, Panel, Screen, type ScreenProps } from "@/components/admin/screen";
import { Button, buttonClass } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Pagination } from "@/components/ui/pagination";
import { deleteMessage, unsubscribe } from "@/lib/admin/actions/records";
import { formatDateTime, formatNumber } from "@/lib/format";
import { t } from "@/lib/i18n";
import { pageNumber, pageRange, toPage } from "@/lib/query";

export async function Messages({ db, query }: ScreenProps) {
  const [messages, { count: subscribers }] = await Promise.all([
    db
      .from("messages")
      .select()
      .order("created_at", { ascending: false })
      .range(...pageRange(pageNumber(query), PAGE_SIZE))
      .throwOnError(),
    db.from("subscribers").select("email", { count: "exact", head: true }).throwOnError(),
  ]);
  const { rows, hasMore } = toPage(messages.data, PAGE_SIZE);

  return (
    <Screen title={t.admin.sections.messages}>
      <List>
        {rows.map((message) => (
          <li key={message.id} className="grid gap-3 p-5 wrap-anywhere sm:p-6">
            <div className="flex items-start justify-between gap-4">
              <p>
                <span className="block font-medium">{message.name}</span>
                <span className="text-sm text-muted-foreground">
                  <a href={`mailto:${encodeURIComponent(message.email)}`} className="link">
                    {message.email}
                  </a>
                  {` · ${formatDateTime(message.created_at)}`}
                </span>
              </p>
              <div className="shrink-0">
                <DeleteButton action={deleteMessage} values={{ id: message.id }} />
              </div>
            </div>
            <p dir="auto" className="whitespace-pre-line">
              {message.body}
            </p>
          </li>
        ))}
      </List>
      <Pagination path="/admin/messages" query={query} hasMore={hasMore} />
      <Panel title={`${t.admin.subscribers} · ${formatNumber(subscribers ?? 0)}`}>
        <a href="/admin/export?subscribers" download className={`${buttonClass("secondary")} justify-self-start`}>
          {t.admin.export}
        </a>
        <Form action={unsubscribe} resetWhenDone className="grid max-w-lg grid-cols-[1fr_auto] items-end gap-2">
          <Field label={t.fields.email} name="email" type="email" required />
          <Button variant="secondary">{t.cart.remove}</Button>
        </Form>
      </Panel>
    </Screen>
  );
}

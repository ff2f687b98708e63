import { FieldsForm } from "@/components/admin/fields-form";
import { Panel, Screen, type ScreenProps } from "@/components/admin/screen";
import { Badge } from "@/components/ui/badge";
import { savePolicy, saveSettings } from "@/lib/admin/actions/records";
import { SETTINGS_FIELDS } from "@/lib/admin/forms";
import { chargesRealCards, takesCards } from "@/lib/checkout/stripe";
import { t } from "@/lib/i18n";
import { sendsMail } from "@/lib/mail/outbox";
import { POLICIES, policyDraft } from "@/lib/policies";
import { getSettings } from "@/lib/settings";

export async function Settings({ db }: ScreenProps) {
  const [{ data: stored }, { seller, tax }] = await Promise.all([
    db.from("settings").select().single().throwOnError(),
    getSettings(),
  ]);
  // A detail that is left empty follows lib/site.ts.
  const inForce: Partial<Record<string, string>> = seller;

  return (
    <Screen title={t.admin.sections.settings}>
      <Panel>
        <FieldsForm
          action={saveSettings}
          fields={SETTINGS_FIELDS.map((field) => ({ ...field, placeholder: inForce[field.name] }))}
          row={{ ...stored, tax_mode: tax.mode }}
        />
      </Panel>
      <Panel title={t.admin.connections}>
        <Connection
          name="Stripe"
          variables="STRIPE_SECRET_KEY, STRIPE_WEBHOOK_SECRET"
          isOn={takesCards}
          isTest={!chargesRealCards}
        />
        <Connection name={t.fields.email} variables="SMTP_URL, MAIL_FROM" isOn={sendsMail} />
      </Panel>
    </Screen>
  );
}

function Connection({
  name,
  variables,
  isOn,
  isTest,
}: {
  name: string;
  variables: string;
  isOn: boolean;
  isTest?: boolean;
}) {
  return (
    <div className="flex items-start justify-between gap-4">
      <p className="wrap-anywhere">
        {name}
        {!isOn && <span className="block text-sm text-muted-foreground">{t.admin.setVariables(variables)}</span>}
      </p>
      {isOn ? (
        <Badge tone="success">{isTest ? t.order.test : t.fields.active}</Badge>
      ) : (
        <Badge>{t.admin.inactive}</Badge>
      )}
    </div>
  );
}

export async function Policies({ db }: ScreenProps) {
  const { data: saved } = await db.from("policies").select().throwOnError();

  return (
    <Screen title={t.admin.sections.policies}>
      <p className="max-w-2xl text-muted-foreground">{t.admin.hints.policies}</p>
      {POLICIES.map((slug) => {
        const own = saved.find((policy) => policy.slug === slug);
        const title = (
          <>
            {t.policies.titles[slug]}
            {!own && <Badge tone="accent">{t.admin.productStatus.draft}</Badge>}
          </>
        );
        return (
          <Panel key={slug} title={title}>
            <FieldsForm
              action={savePolicy}
              values={{ slug }}
              fields={[{ name: "body", kind: "markdown" }]}
              row={own ?? { body: policyDraft(slug) }}
            />
          </Panel>
        );
      })}
    </Screen>
  );
}

import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { SellerDetails } from "@/components/seller-details";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Markdown } from "@/components/ui/markdown";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { withdraw } from "@/lib/actions/contact";
import { t } from "@/lib/i18n";
import { offersWithdrawal, POLICIES, type Policy, policyDraft } from "@/lib/policies";
import { firstValues } from "@/lib/query";
import { pageMetadata } from "@/lib/seo";
import { getSettings } from "@/lib/settings";
import { hasDatabase, publicDb } from "@/lib/supabase/public";

type Props = PageProps<"/policies/[slug]">;

async function load({ params }: Props): Promise<Policy | "withdraw"> {
  const { slug } = await params;
  if (slug === "withdraw" && offersWithdrawal) return slug;
  return POLICIES.find((policy) => policy === slug) ?? notFound();
}

export async function generateMetadata(props: Props): Promise<Metadata> {
  const slug = await load(props);
  return pageMetadata({
    title: slug === "withdraw" ? t.withdrawal.title : t.policies.titles[slug],
    path: `/policies/${slug}`,
  });
}

export default async function PolicyPage(props: Props) {
  const slug = await load(props);
  if (slug === "withdraw") return <Withdrawal orderNumber={firstValues(await props.searchParams).order} />;
  const [ownText, { seller }] = await Promise.all([ownWording(slug), getSettings()]);

  return (
    <Page title={t.policies.titles[slug]} narrow>
      <div className="grid gap-10">
        {ownText === undefined && <Notice>{t.policies.draftNote}</Notice>}
        <Markdown>{ownText ?? policyDraft(slug)}</Markdown>
        <SellerDetails seller={seller} show={["legal_name", "address", "email", "phone", "registration", "vat_id"]} />
      </div>
    </Page>
  );
}

async function ownWording(policy: Policy): Promise<string | undefined> {
  if (!hasDatabase) return undefined;
  const { data } = await publicDb().from("policies").select("body").eq("slug", policy).maybeSingle().throwOnError();
  return data?.body;
}

function Withdrawal({ orderNumber }: { orderNumber?: string }) {
  return (
    <Page title={t.withdrawal.title} intro={t.withdrawal.intro} narrow>
      <Form action={withdraw} className="grid gap-5 sm:grid-cols-2">
        <Field label={t.fields.order_number} name="order_number" type="number" defaultValue={orderNumber} required />
        <Field label={t.fields.email} name="email" type="email" autoComplete="email" required />
        <Button className="justify-self-start">{t.withdrawal.confirm}</Button>
      </Form>
    </Page>
  );
}

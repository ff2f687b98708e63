import { sellsFromEu } from "@/lib/countries";
import { t } from "@/lib/i18n";
import { site, type SiteLink } from "@/lib/site";

export type Policy = "terms" | "returns" | "privacy" | "legal";

export const POLICIES: Policy[] =
  site.type === "shop" ? ["terms", "returns", "privacy", "legal"] : ["privacy", "legal"];

export const offersWithdrawal = sellsFromEu && site.type === "shop";

export const policyLinks: SiteLink[] = [
  ...POLICIES.map((policy) => ({ label: t.policies.titles[policy], href: `/policies/${policy}` })),
  ...(offersWithdrawal ? [{ label: t.withdrawal.title, href: "/policies/withdraw" }] : []),
];

/** Markdown to start from, shown as a draft until the owner saves their own. */
export function policyDraft(policy: Policy): string {
  const { drafts } = t.policies;
  return policy === "returns" && sellsFromEu ? drafts.returnsEu : drafts[policy];
}

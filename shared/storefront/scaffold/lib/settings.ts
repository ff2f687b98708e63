import { cache } from "react";
import { sellsFromEu } from "@/lib/countries";
import { t } from "@/lib/i18n";
import type { TaxRule } from "@/lib/pricing";
import { site } from "@/lib/site";
import { hasDatabase, publicDb } from "@/lib/supabase/public";

/** Only what the owner gave: any of these may be empty. */
export type Seller = Record<"legal_name" | "address" | "email" | "phone" | "registration" | "vat_id", string>;

export interface Settings {
  seller: Seller;
  tax: TaxRule;
  taxNote: string;
  payOnDelivery: boolean;
  invoicePrefix: string;
}

export const getSettings = cache(async (): Promise<Settings> => {
  const row = hasDatabase ? (await publicDb().from("settings").select().single().throwOnError()).data : undefined;
  const { business } = site;
  const mode = row?.tax_mode ?? "unset";
  return {
    seller: {
      legal_name: row?.legal_name || business.legalName || "",
      address: row?.address || business.address || "",
      email: row?.email || business.email || "",
      phone: row?.phone || business.phone || "",
      registration: row?.registration || business.registration || "",
      vat_id: row?.vat_id || business.vatId || "",
    },
    // In the EU, the price that a consumer is shown is the price with tax.
    tax: { mode: sellsFromEu && mode === "added" ? "included" : mode, percent: Number(row?.tax_percent ?? 0) },
    taxNote: row?.tax_note ?? "",
    payOnDelivery: row?.pay_on_delivery ?? false,
    invoicePrefix: row?.invoice_prefix ?? "",
  };
});

/** Who the seller is, as invoices and order confirmations must state it. */
export function sellerLines(seller: Seller): string[] {
  const numbers = (["registration", "vat_id"] as const).map(
    (name) => seller[name] && `${t.fields[name]}: ${seller[name]}`,
  );
  return [seller.legal_name, seller.address, seller.email, seller.phone, ...numbers].filter(Boolean);
}

/** What is said about tax beside a price. */
export function taxNotice({ tax, taxNote }: Settings): string {
  if (tax.mode === "exempt") return taxNote || t.tax.exempt;
  return tax.mode === "included" || tax.mode === "added" ? t.tax[tax.mode] : "";
}

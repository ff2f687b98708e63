import { chargesRealCards, takesCards } from "@/lib/checkout/stripe";
import { t } from "@/lib/i18n";
import { sendsMail } from "@/lib/mail/outbox";
import { isLive } from "@/lib/mode";
import { POLICIES } from "@/lib/policies";
import { getSettings } from "@/lib/settings";
import { site } from "@/lib/site";
import type { AdminDb } from "./session";

export interface Step {
  label: string;
  href: string;
  isDone: boolean;
}

/** What a site needs before it meets real customers. */
export async function launchChecklist(db: AdminDb): Promise<Step[]> {
  const [settings, policies, products, rates, services, hours] = await Promise.all([
    getSettings(),
    db.from("policies").select("slug").throwOnError(),
    db.from("products").select("id").eq("status", "active").eq("is_sample", false).limit(1).throwOnError(),
    db.from("shipping_rates").select("id").eq("active", true).limit(1).throwOnError(),
    db.from("services").select("id").eq("active", true).eq("is_sample", false).limit(1).throwOnError(),
    db.from("opening_hours").select("id").limit(1).throwOnError(),
  ]);
  const { seller } = settings;
  const step = (name: keyof typeof t.admin.steps, screen: string, isDone: boolean): Step => ({
    label: t.admin.steps[name],
    href: `/admin/${screen}`,
    isDone,
  });

  const selling = [
    step("products", "products", products.data.length > 0),
    step("shipping", "shipping", rates.data.length > 0),
    step("payment", "settings", settings.payOnDelivery || (isLive ? chargesRealCards : takesCards)),
    step("tax", "settings", settings.tax.mode !== "unset"),
  ];
  const booking = [
    step("services", "services", services.data.length > 0),
    step("hours", "hours", hours.data.length > 0),
  ];
  return [
    ...(site.type === "shop" ? selling : []),
    ...(site.type === "booking" ? booking : []),
    step("legal", "settings", Boolean(seller.legal_name && seller.address && seller.email)),
    step(
      "policies",
      "policies",
      POLICIES.every((policy) => policies.data.some(({ slug }) => slug === policy)),
    ),
    step("email", "settings", sendsMail),
  ];
}

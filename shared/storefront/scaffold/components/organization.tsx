import { JsonLd } from "@/components/json-ld";
import { absoluteUrl } from "@/lib/seo";
import { getSettings } from "@/lib/settings";
import { site } from "@/lib/site";

/** Tells search engines who is behind the site. Details that the owner has not given are left out. */
export async function Organization() {
  const { seller } = await getSettings();
  const organization = {
    "@type": site.type === "shop" ? "OnlineStore" : "Organization",
    name: site.name,
    url: site.url,
    description: site.description,
    logo: absoluteUrl(site.logo ?? "/icon.svg"),
    sameAs: site.social.map((link) => link.href),
    legalName: seller.legal_name || undefined,
    address: seller.address || undefined,
    email: seller.email || undefined,
    telephone: seller.phone || undefined,
    vatID: seller.vat_id || undefined,
  };
  const website = { "@type": "WebSite", name: site.name, url: site.url, inLanguage: site.locale };
  return <JsonLd data={{ "@graph": [organization, website] }} />;
}

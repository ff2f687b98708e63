import { Art } from "@/components/art";
import { ContactForm } from "@/components/contact-form";
import { SellerDetails } from "@/components/seller-details";
import { Page } from "@/components/ui/page";
import { t } from "@/lib/i18n";
import { pageMetadata } from "@/lib/seo";
import { getSettings } from "@/lib/settings";

export const metadata = pageMetadata({ title: t.nav.contact, path: "/contact" });

export default async function ContactPage() {
  const { seller } = await getSettings();
  return (
    <Page title={t.nav.contact} intro={t.contact.intro}>
      <div className="grid items-start gap-12 lg:grid-cols-[3fr_2fr] lg:gap-20">
        <ContactForm />
        <div className="grid gap-8">
          <div className="aspect-3/2 overflow-hidden rounded-card max-lg:hidden">
            <Art seed="contact" className="size-full" />
          </div>
          <SellerDetails seller={seller} show={["address", "email", "phone"]} />
        </div>
      </div>
    </Page>
  );
}

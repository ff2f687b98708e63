import { ButtonLink } from "@/components/ui/button";
import { Empty, Page } from "@/components/ui/page";
import { t } from "@/lib/i18n";

export default function NotFound() {
  return (
    <Page title={t.notFound.title} narrow>
      <Empty message={t.notFound.message}>
        <ButtonLink href="/">{t.nav.home}</ButtonLink>
      </Empty>
    </Page>
  );
}

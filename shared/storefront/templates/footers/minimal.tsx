import { Address, Brand, Links, SmallPrint, mainLinks } from "@/components/site-nav";
import { site } from "@/lib/site";

export function SiteFooter() {
  return (
    <footer data-section="footer" className="page-width">
      <div className="flex flex-wrap items-baseline justify-between gap-x-12 gap-y-4 border-t border-border pt-10">
        <Brand className="text-xl" />
        <Address className="text-sm text-muted-foreground" />
        <Links links={[...mainLinks, ...site.social]} className="flex flex-wrap gap-x-8" />
      </div>
      <SmallPrint className="justify-between py-8" />
    </footer>
  );
}

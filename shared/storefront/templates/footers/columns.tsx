import { Address, Brand, Links, SmallPrint, mainLinks } from "@/components/site-nav";
import { site } from "@/lib/site";

export function SiteFooter() {
  return (
    <footer data-section="footer" data-tone="inverse">
      <div className="page-width grid gap-x-16 gap-y-10 py-16 sm:grid-cols-2 md:grid-cols-[3fr_1fr_1fr]">
        <div>
          <Brand className="text-title" />
          <p className="mt-4 max-w-sm text-muted-foreground">{site.description}</p>
        </div>
        <Links links={mainLinks} className="" />
        <div className="space-y-4">
          <Address className="text-muted-foreground" />
          <Links links={site.social} className="" />
        </div>
        <SmallPrint className="col-span-full justify-between border-t border-border pt-8" />
      </div>
    </footer>
  );
}

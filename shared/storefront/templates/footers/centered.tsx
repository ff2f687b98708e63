import { Address, Brand, Links, SmallPrint, mainLinks } from "@/components/site-nav";
import { site } from "@/lib/site";

export function SiteFooter() {
  return (
    <footer data-section="footer" data-tone="muted">
      <div className="page-width grid justify-items-center gap-6 py-16 text-center">
        <Brand className="text-title text-primary" />
        <p className="max-w-md text-muted-foreground">{site.tagline}</p>
        <Links links={[...mainLinks, ...site.social]} className="eyebrow flex flex-wrap justify-center gap-x-9" />
        <Address className="text-muted-foreground" />
        <SmallPrint className="mt-6 w-full justify-center border-t border-border pt-8" />
      </div>
    </footer>
  );
}

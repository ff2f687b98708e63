import { Address, Links, SmallPrint, mainLinks } from "@/components/site-nav";
import { site } from "@/lib/site";
import { spanning } from "@/components/sections/parts";

export function SiteFooter() {
  return (
    <footer data-section="footer" className="overflow-clip border-t border-foreground">
      <div className="@container page-width space-y-10 pt-12 pb-8">
        <div className="flex flex-wrap justify-between gap-x-16 gap-y-6">
          <p className="max-w-sm text-lg">{site.tagline}</p>
          <Address className="text-muted-foreground" />
          <Links links={[...mainLinks, ...site.social]} className="eyebrow flex flex-wrap gap-x-8" />
        </div>
        <p
          className="heading text-center leading-(--heading-leading) text-primary"
          style={spanning(site.name.length, "22rem")}
        >
          {site.name}
        </p>
        <SmallPrint className="justify-between" />
      </div>
    </footer>
  );
}

import { Brand, HeaderTools, WideNav } from "@/components/site-nav";
import { site } from "@/lib/site";

export function SiteHeader() {
  return (
    <header data-section="header" className="page-width">
      <div className="flex items-center justify-between gap-4 py-4 lg:grid lg:grid-cols-[1fr_auto_1fr] lg:py-7">
        <p className="eyebrow max-w-60 text-muted-foreground max-lg:hidden">{site.tagline}</p>
        <Brand className="text-2xl text-primary lg:text-5xl" />
        <HeaderTools />
      </div>
      <div className="border-b-4 border-double border-primary lg:border-t lg:[border-top-style:solid]">
        <WideNav className="eyebrow justify-center gap-x-14 py-2" />
      </div>
    </header>
  );
}

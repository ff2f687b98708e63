import { Brand, HeaderTools, WideNav } from "@/components/site-nav";

export function SiteHeader() {
  return (
    <header data-section="header" className="border-b border-border">
      <div className="page-width flex min-h-20 items-center justify-between gap-6 lg:grid lg:min-h-24 lg:grid-cols-[1fr_auto_1fr]">
        <WideNav className="eyebrow gap-x-8" />
        <Brand className="text-3xl text-primary lg:text-4xl" />
        <HeaderTools />
      </div>
    </header>
  );
}

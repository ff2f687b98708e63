import { Brand, HeaderTools, WideNav } from "@/components/site-nav";

export function SiteHeader() {
  return (
    <header data-section="header" className="border-b border-border">
      <div className="page-width flex min-h-18 items-center gap-8">
        <Brand className="me-auto text-2xl" />
        <WideNav className="gap-x-9 text-[0.9375rem]" />
        <HeaderTools className="lg:has-[>:only-child]:hidden" />
      </div>
    </header>
  );
}

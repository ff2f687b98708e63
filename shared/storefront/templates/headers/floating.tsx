import { Brand, HeaderTools, WideNav } from "@/components/site-nav";

export function SiteHeader() {
  return (
    <header data-section="header" className="page-width sticky top-3 z-30 mt-3">
      <div className="mx-auto flex min-h-15 max-w-4xl items-center gap-8 rounded-control border border-border bg-surface px-6 shadow-lg shadow-foreground/5 lg:px-8">
        <Brand className="me-auto text-xl" />
        <WideNav className="gap-x-8 text-[0.9375rem]" />
        <HeaderTools className="lg:has-[>:only-child]:hidden" />
      </div>
    </header>
  );
}

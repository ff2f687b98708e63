import { Brand, HeaderTools, WideNav } from "@/components/site-nav";

export function SiteHeader() {
  return (
    <header data-section="header" className="sticky top-0 z-30 flex min-h-16 border-b border-foreground bg-background">
      <Brand className="flex flex-1 items-center px-gutter text-3xl" />
      <WideNav className="eyebrow h-full *:flex *:items-center *:border-s *:border-foreground *:px-9" />
      <HeaderTools className="border-s border-foreground px-5 lg:has-[>:only-child]:hidden" />
    </header>
  );
}

import { site } from "@/lib/site";

export function SiteFooter() {
  return <footer className="page-width py-6 text-muted-foreground">{site.name}</footer>;
}

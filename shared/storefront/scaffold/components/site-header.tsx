import Link from "next/link";
import { site } from "@/lib/site";

export function SiteHeader() {
  return (
    <header className="page-width py-6">
      <Link href="/">{site.name}</Link>
    </header>
  );
}

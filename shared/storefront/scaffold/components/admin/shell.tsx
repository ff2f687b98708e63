import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { signOut } from "@/lib/admin/actions/session";
import { t } from "@/lib/i18n";
import { isLive } from "@/lib/mode";
import { site } from "@/lib/site";

type Section = keyof typeof t.admin.sections;

const SECTIONS: Section[] = [
  "overview",
  ...(site.type === "shop" ? (["orders", "products", "categories", "coupons", "shipping"] as const) : []),
  ...(site.type === "booking" ? (["bookings", "services", "hours", "closures"] as const) : []),
  "posts",
  "messages",
  "policies",
  "settings",
];

const ITEM = "flex min-h-10 items-center rounded-[min(var(--radius-control),0.5rem)] px-3 text-sm hover:bg-background";

export function Shell({ section, children }: { section: string; children: ReactNode }) {
  const name = (
    <p className="flex flex-wrap items-center gap-2 px-3 font-heading text-lg">
      {site.name}
      {!isLive && <Badge tone="accent">{t.admin.preview}</Badge>}
    </p>
  );

  return (
    <div className="flex flex-1 flex-col lg:flex-row">
      <header className="shrink-0 border-border bg-muted p-3 max-lg:border-b lg:w-60 lg:border-e lg:py-8 print:hidden">
        <div className="sticky top-8 grid gap-6 max-lg:hidden">
          {name}
          <Menu section={section} />
        </div>
        <details key={section} className="lg:hidden">
          <summary className="flex min-h-10 items-center justify-between gap-3 [&::-webkit-details-marker]:hidden">
            {name}
            <span className="px-3 text-sm font-medium">{t.nav.menu}</span>
          </summary>
          <Menu section={section} />
        </details>
      </header>
      <main className="mx-auto w-full max-w-6xl min-w-0 flex-1 px-4 py-6 sm:px-10 sm:py-10">{children}</main>
    </div>
  );
}

function Menu({ section }: { section: string }) {
  return (
    <nav aria-label={t.admin.title} className="grid gap-0.5 max-lg:mt-3 max-lg:grid-cols-2">
      {SECTIONS.map((name) => (
        <Link
          key={name}
          href={name === "overview" ? "/admin" : `/admin/${name}`}
          aria-current={name === (section || "overview") ? "page" : undefined}
          className={`${ITEM} aria-[current]:bg-primary aria-[current]:text-primary-foreground`}
        >
          {t.admin.sections[name]}
        </Link>
      ))}
      <hr className="col-span-full my-3 border-border" />
      <Link href="/" className={ITEM}>
        {t.admin.viewSite}
      </Link>
      <form action={signOut}>
        <button className={`${ITEM} w-full`}>{t.admin.signOut}</button>
      </form>
    </nav>
  );
}

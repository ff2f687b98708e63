import { Link } from "@/components/ui/link";

export interface Tab {
  label: string;
  href: string;
  isCurrent: boolean;
}

/** A row of links that filter a list. It scrolls sideways where it does not fit. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }) {
  return (
    <nav aria-label={label} className="-m-1 flex min-w-0 gap-2 overflow-x-auto p-1">
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          scroll={false}
          aria-current={tab.isCurrent ? "page" : undefined}
          className="flex min-h-11 shrink-0 items-center rounded-control border border-border px-4 text-sm transition hover:border-foreground aria-[current]:border-foreground aria-[current]:bg-foreground aria-[current]:text-background"
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}

import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { t } from "@/lib/i18n";
import { site } from "@/lib/site";
import { Paragraphs, type Item } from "./parts";

/** "01" for the first, in the site's own digits. */
export function ordinal(index: number): string {
  return (index + 1).toLocaleString(site.locale, { minimumIntegerDigits: 2 });
}

/** Marks a product or service that only previews show. */
export function SampleMark({ of }: { of: { is_sample: boolean } }) {
  return of.is_sample && <Badge>{t.product.sample}</Badge>;
}

export function Caption({ item }: { item: Item }) {
  return (
    <div className="mt-3 text-sm">
      <p className="flex flex-wrap justify-between gap-x-4">
        {item.href ? (
          <Link href={item.href} className="font-medium after:absolute after:inset-0 hover:underline">
            {item.title}
          </Link>
        ) : (
          <span className="font-medium">{item.title}</span>
        )}
        <span className="text-muted-foreground">{item.meta}</span>
      </p>
      <Paragraphs text={item.text} className="mt-1" />
    </div>
  );
}

export function Attribution({ item }: { item: Item }) {
  return (
    <figcaption className="text-sm">
      <span className="block font-medium">{item.title}</span>
      <span className="text-muted-foreground">{item.meta}</span>
    </figcaption>
  );
}

export function Question({ item, open }: { item: Item; open: boolean }) {
  return (
    <details open={open} className="group">
      <summary className="flex cursor-pointer list-none items-center justify-between gap-6 py-5 text-lg font-medium">
        {item.title}
        <svg
          aria-hidden="true"
          viewBox="0 0 16 16"
          stroke="currentColor"
          className="size-4 shrink-0 transition-transform group-open:rotate-45"
        >
          <path d="M0 8h16M8 0v16" />
        </svg>
      </summary>
      <Paragraphs text={item.text} className="max-w-xl pb-6" />
    </details>
  );
}

/** Names beside their values, such as opening hours. */
export function Facts({ items }: { items?: Item[] }) {
  if (!items?.length) return null;
  return (
    <dl className="divide-y divide-border border-y border-border">
      {items.map((item, index) => (
        <div key={index} className="flex justify-between gap-6 py-3">
          <dt className="font-medium">{item.title}</dt>
          <dd className="text-end text-muted-foreground">{item.text ?? item.meta}</dd>
        </div>
      ))}
    </dl>
  );
}

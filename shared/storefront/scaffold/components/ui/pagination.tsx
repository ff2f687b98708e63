import { formatNumber } from "@/lib/format";
import { t } from "@/lib/i18n";
import { pageNumber, type Query, withQuery } from "@/lib/query";
import { ButtonLink } from "./button";

export function Pagination({ path, query, hasMore }: { path: string; query: Query; hasMore: boolean }) {
  const page = pageNumber(query);
  if (page === 1 && !hasMore) return null;
  const href = (target: number) => withQuery(path, { ...query, page: target > 1 ? String(target) : undefined });

  return (
    <nav aria-label={t.paging.label} className="mt-10 grid grid-cols-[1fr_auto_1fr] items-center gap-4">
      {page > 1 && (
        <ButtonLink rel="prev" variant="secondary" href={href(page - 1)} className="justify-self-end">
          {t.paging.previous}
        </ButtonLink>
      )}
      <span className="col-start-2 text-sm text-muted-foreground">{t.paging.page(formatNumber(page))}</span>
      {hasMore && (
        <ButtonLink rel="next" variant="secondary" href={href(page + 1)} className="justify-self-start">
          {t.paging.next}
        </ButtonLink>
      )}
    </nav>
  );
}

import type { Metadata } from "next";
import Form from "next/form";
import { notFound } from "next/navigation";
import { ProductGrid } from "@/components/product-card";
import { ButtonLink } from "@/components/ui/button";
import { inputClass } from "@/components/ui/field";
import { Empty, Page } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { SearchBox } from "@/components/ui/search-box";
import { SyncToUrl } from "@/components/ui/sync-to-url";
import { Tabs } from "@/components/ui/tabs";
import { findProducts, listCategories, SORTS } from "@/lib/catalog";
import { t } from "@/lib/i18n";
import { firstValues, pageNumber, withQuery } from "@/lib/query";
import { pageMetadata } from "@/lib/seo";

const seo = { title: t.nav.shop };

export async function generateMetadata({ searchParams }: PageProps<"/shop">): Promise<Metadata> {
  const query = firstValues(await searchParams);
  const category = (await listCategories()).find(({ slug }) => slug === query.category);
  return pageMetadata({
    ...seo,
    ...(category && { title: category.name, description: category.description }),
    path: withQuery("/shop", { category: category?.slug, page: query.page }),
  });
}

export default async function ShopPage({ searchParams }: PageProps<"/shop">) {
  const query = firstValues(await searchParams);
  const sort = SORTS.find((name) => name === query.sort);
  const [categories, products] = await Promise.all([
    listCategories(),
    findProducts({ category: query.category, search: query.q, sort, page: pageNumber(query) }),
  ]);
  const category = categories.find(({ slug }) => slug === query.category);
  if (query.category && !category) notFound();

  const tabs = [{ slug: undefined, name: t.catalog.all }, ...categories].map(({ slug, name }) => ({
    label: name,
    href: withQuery("/shop", { category: slug, q: query.q, sort }),
    isCurrent: slug === category?.slug,
  }));

  return (
    <Page title={category?.name ?? t.nav.shop} intro={category?.description}>
      <div className="mb-10 flex flex-col justify-between gap-4 lg:flex-row lg:items-center">
        {categories.length > 0 && <Tabs label={t.catalog.categories} tabs={tabs} />}
        <Form action="/shop" role="search" className="grid shrink-0 grid-cols-[3fr_2fr] gap-2 lg:w-md">
          {category && <input type="hidden" name="category" value={category.slug} />}
          <SearchBox value={query.q} />
          <SyncToUrl names={["sort"]}>
            <select
              key={category?.slug}
              name="sort"
              aria-label={t.catalog.sort}
              defaultValue={sort}
              className={inputClass}
            >
              {SORTS.map((name) => (
                <option key={name} value={name}>
                  {t.catalog.sorts[name]}
                </option>
              ))}
            </select>
          </SyncToUrl>
        </Form>
      </div>

      <h2 className="sr-only">{t.catalog.products}</h2>
      {products.rows.length > 0 ? (
        <ProductGrid products={products.rows} eager />
      ) : (
        <Empty message={query.q ? t.catalog.noMatch(query.q) : t.catalog.empty}>
          {query.q && <ButtonLink href="/shop">{t.nav.viewAll}</ButtonLink>}
        </Empty>
      )}
      <Pagination path="/shop" query={query} hasMore={products.hasMore} />
    </Page>
  );
}

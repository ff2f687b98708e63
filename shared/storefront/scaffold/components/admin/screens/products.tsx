import Form from "next/form";
import { PhotoUploader } from "@/components/admin/photo-uploader";
import { List, ListRow, PAGE_SIZE, Screen, type ScreenProps } from "@/components/admin/screen";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Pagination } from "@/components/ui/pagination";
import { Picture } from "@/components/ui/picture";
import { SearchBox } from "@/components/ui/search-box";
import { type ProductSummary, SUMMARY_COLUMNS } from "@/lib/catalog";
import { formatMoney, formatNumber } from "@/lib/format";
import { t } from "@/lib/i18n";
import { type Page, pageNumber, pageRange, toPage } from "@/lib/query";
import { searchTerms } from "@/lib/text";

export async function Products({ db, query }: ScreenProps) {
  const { rows, hasMore } = await search({ db, query });
  return (
    <Screen
      title={t.admin.sections.products}
      actions={<ButtonLink href="/admin/products/new">{t.admin.add}</ButtonLink>}
    >
      <PhotoUploader labels={t.admin.photos} />
      <Form action="/admin/products" role="search">
        <SearchBox value={query.q} />
      </Form>
      <List>
        {rows.map((product) => (
          <ListRow
            key={product.id}
            href={`/admin/products/${product.id}`}
            picture={<Picture src={product.image_url} seed={product.slug} subject={product.name} sizes="3rem" />}
            title={product.name}
            detail={product.stock !== null && `${t.fields.stock}: ${formatNumber(product.stock)}`}
            badges={
              <>
                {product.stock === 0 && <Badge tone="danger">{t.product.soldOut}</Badge>}
                {product.is_sample && <Badge tone="accent">{t.product.sample}</Badge>}
                {product.status !== "active" && <Badge>{t.admin.productStatus[product.status]}</Badge>}
              </>
            }
            end={formatMoney(product.price_minor ?? 0)}
          />
        ))}
      </List>
      <Pagination path="/admin/products" query={query} hasMore={hasMore} />
    </Screen>
  );
}

/** By exact SKU if there is one such, and otherwise by the words of the name and description. */
async function search({ db, query }: ScreenProps): Promise<Page<ProductSummary>> {
  const text = query.q?.trim() ?? "";
  const bySku =
    text && (await db.from("variants").select("product_id").eq("sku", text).maybeSingle().throwOnError()).data;

  let products = db.from("product_summaries").select(SUMMARY_COLUMNS);
  if (bySku) products = products.eq("id", bySku.product_id);
  else for (const term of searchTerms(text)) products = products.ilike("search_text", `%${term}%`);

  const { data } = await products
    .order("featured", { ascending: false })
    .order("created_at", { ascending: false })
    .order("slug")
    .range(...pageRange(pageNumber(query), PAGE_SIZE))
    .throwOnError();
  return toPage(data as ProductSummary[], PAGE_SIZE);
}

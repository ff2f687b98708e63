import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { JsonLd } from "@/components/json-ld";
import { ProductGrid } from "@/components/product-card";
import { BuyBox, type Offer } from "@/components/shop/buy-box";
import { Gallery } from "@/components/shop/gallery";
import { Link } from "@/components/ui/link";
import { Markdown } from "@/components/ui/markdown";
import { Notice } from "@/components/ui/notice";
import { getProduct, listProducts, type Product } from "@/lib/catalog";
import { formatMoney, formatNumber } from "@/lib/format";
import { t } from "@/lib/i18n";
import { toDecimal } from "@/lib/money";
import { withQuery } from "@/lib/query";
import { pageMetadata } from "@/lib/seo";
import { getSettings, taxNotice } from "@/lib/settings";
import { site } from "@/lib/site";
import { summarize } from "@/lib/text";

type Props = PageProps<"/products/[slug]">;

const LOW_STOCK = 5;

async function load({ params }: Props): Promise<Product> {
  return (await getProduct(decodeURIComponent((await params).slug))) ?? notFound();
}

export async function generateMetadata(props: Props): Promise<Metadata> {
  const product = await load(props);
  return pageMetadata({
    title: product.name,
    description: summarize(product.description) || undefined,
    path: `/products/${product.slug}`,
    image: product.product_images.at(0)?.url,
  });
}

export default async function ProductPage(props: Props) {
  const [product, settings] = await Promise.all([load(props), getSettings()]);
  const category = product.categories;
  const neighbours = await listProducts({ category: category?.slug, limit: 5 });
  const related = neighbours.filter(({ id }) => id !== product.id).slice(0, 4);

  return (
    <div className="page-width pt-6 pb-section sm:pt-12">
      <JsonLd data={structuredData(product)} />
      <div className="grid items-start gap-8 md:grid-cols-2 lg:gap-20">
        <Gallery product={product} />
        <div className="grid max-w-lg gap-6 md:sticky md:top-28 lg:pt-6">
          <header className="grid justify-items-start gap-3">
            <Link
              href={withQuery("/shop", { category: category?.slug })}
              className="eyebrow py-1 text-muted-foreground hover:text-foreground"
            >
              {category?.name ?? t.nav.shop}
            </Link>
            <h1 className="text-title wrap-anywhere">{product.name}</h1>
          </header>
          {product.variants.length > 0 && (
            <BuyBox
              offers={product.variants.map(toOffer)}
              priceNote={`${taxNotice(settings)} ${t.cart.shippingLater}`}
              labels={{
                option: t.product.option,
                quantity: t.fields.quantity,
                add: t.product.add,
                viewCart: t.product.viewCart,
              }}
            />
          )}
          {product.description && <Markdown className="border-t border-border pt-6">{product.description}</Markdown>}
          {product.is_sample && <Notice>{t.product.sampleNote}</Notice>}
        </div>
      </div>

      {related.length > 0 && (
        <section className="pt-section">
          <h2 className="mb-8 text-subtitle">{t.product.related}</h2>
          <ProductGrid products={related} />
        </section>
      )}
    </div>
  );
}

function toOffer({ id, name, price_minor, compare_at_minor, stock }: Product["variants"][number]): Offer {
  return {
    id,
    name,
    price: formatMoney(price_minor),
    formerPrice: compare_at_minor && compare_at_minor > price_minor ? formatMoney(compare_at_minor) : undefined,
    availability: availability(stock),
    isSoldOut: stock === 0,
  };
}

function availability(stock: number | null): string {
  if (stock === 0) return t.product.soldOut;
  return stock !== null && stock <= LOW_STOCK ? t.product.onlyLeft(formatNumber(stock)) : t.product.inStock;
}

function structuredData(product: Product) {
  return {
    "@type": "Product",
    name: product.name,
    description: summarize(product.description),
    image: product.product_images.map(({ url }) => url),
    offers: product.variants.map((variant) => ({
      "@type": "Offer",
      sku: variant.sku ?? undefined,
      url: `${site.url}/products/${product.slug}`,
      price: toDecimal(variant.price_minor, site.currency),
      priceCurrency: site.currency,
      availability: `https://schema.org/${variant.stock === 0 ? "OutOfStock" : "InStock"}`,
    })),
  };
}

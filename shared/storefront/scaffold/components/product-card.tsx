import Link from "next/link";
import { Badge } from "@/components/ui/badge";
import { Picture } from "@/components/ui/picture";
import type { ProductSummary } from "@/lib/catalog";
import { formatMoney } from "@/lib/format";
import { t } from "@/lib/i18n";

export function ProductCard({ product, eager }: { product: ProductSummary; eager?: boolean }) {
  const price = product.price_minor ?? 0;
  const formerPrice = product.compare_at_minor ?? 0;
  const isOnSale = formerPrice > price;

  return (
    <Link href={`/products/${product.slug}`} className="group block min-w-0 text-start">
      <div className="relative aspect-4/5 overflow-hidden rounded-card bg-muted">
        <div className="absolute inset-0 transition duration-500 motion-safe:group-hover:scale-103">
          <Picture
            src={product.image_url}
            seed={product.slug}
            subject={product.name}
            sizes="(min-width: 64rem) 25vw, 50vw"
            eager={eager}
          />
        </div>
        <div className="absolute start-3 top-3 flex flex-wrap gap-1.5">
          {product.stock === 0 ? (
            <Badge>{t.product.soldOut}</Badge>
          ) : (
            isOnSale && <Badge tone="accent">{t.product.sale}</Badge>
          )}
          {product.is_sample && <Badge>{t.product.sample}</Badge>}
        </div>
      </div>
      <h3 className="mt-4 text-lg leading-snug break-words decoration-1 underline-offset-4 group-hover:underline">
        {product.name}
      </h3>
      <p className="mt-1 flex flex-wrap gap-x-2 text-sm text-muted-foreground">
        <span>{price === product.max_price_minor ? formatMoney(price) : t.product.from(formatMoney(price))}</span>
        {isOnSale && <s>{formatMoney(formerPrice)}</s>}
      </p>
    </Link>
  );
}

export function ProductGrid({ products, eager }: { products: ProductSummary[]; eager?: boolean }) {
  return (
    <div className="grid grid-cols-2 gap-x-4 gap-y-10 sm:gap-x-6 md:grid-cols-3 lg:grid-cols-4">
      {products.map((product, index) => (
        <ProductCard key={product.id} product={product} eager={eager && index < 4} />
      ))}
    </div>
  );
}

import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Picture } from "@/components/ui/picture";
import type { ProductSummary } from "@/lib/catalog";
import { formatMoney } from "@/lib/format";
import { t } from "@/lib/i18n";

const isOnSale = (product: ProductSummary) => (product.compare_at_minor ?? 0) > (product.price_minor ?? 0);

export function ProductPrice({ product, className }: { product: ProductSummary; className: string }) {
  const price = formatMoney(product.price_minor ?? 0);
  return (
    <p className={`flex flex-wrap gap-x-2 ${className}`}>
      <span>{product.price_minor === product.max_price_minor ? price : t.product.from(price)}</span>
      {isOnSale(product) && <s>{formatMoney(product.compare_at_minor ?? 0)}</s>}
    </p>
  );
}

export function ProductCard({ product, eager }: { product: ProductSummary; eager?: boolean }) {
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
            isOnSale(product) && <Badge tone="accent">{t.product.sale}</Badge>
          )}
          {product.is_sample && <Badge>{t.product.sample}</Badge>}
        </div>
      </div>
      <h3 className="mt-4 text-lg leading-snug break-words decoration-1 underline-offset-4 group-hover:underline">
        {product.name}
      </h3>
      <ProductPrice product={product} className="mt-1 text-sm text-muted-foreground" />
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

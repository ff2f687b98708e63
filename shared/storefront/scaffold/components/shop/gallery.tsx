import { Picture } from "@/components/ui/picture";
import type { Product } from "@/lib/catalog";

const SIZES = "(min-width: 48rem) 50vw, 100vw";
const FRAME = "relative aspect-4/5 overflow-hidden rounded-card bg-muted";

/** A strip to swipe on a phone, and a grid on a wide screen. */
export function Gallery({ product }: { product: Product }) {
  const images = product.product_images;
  if (images.length <= 1) {
    const image = images.at(0);
    return (
      <div className={`${FRAME} ${image ? "" : "max-md:aspect-square"}`}>
        <Picture
          src={image?.url}
          alt={image?.alt || product.name}
          seed={product.slug}
          subject={product.name}
          sizes={SIZES}
          eager
        />
      </div>
    );
  }

  return (
    <section
      aria-label={product.name}
      tabIndex={0}
      className="flex min-w-0 snap-x snap-mandatory gap-3 overflow-x-auto md:grid md:grid-cols-2"
    >
      {images.map((image, index) => (
        <div key={image.id} className={`${FRAME} shrink-0 snap-start max-md:w-5/6 md:first:col-span-2`}>
          <Picture
            src={image.url}
            alt={image.alt || product.name}
            seed={product.slug}
            sizes={SIZES}
            eager={index === 0}
          />
        </div>
      ))}
    </section>
  );
}

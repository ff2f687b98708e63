import { ProductPrice } from "@/components/product-card";
import { listProducts } from "@/lib/catalog";
import { SampleMark } from "./items";
import { Actions, Figure, Intro, ItemTitle, Section, type Content } from "./parts";

const content: Content = {};

export async function Template() {
  const products = await listProducts({ limit: 10, category: content.category });
  if (products.length === 0) return null;
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <div className="rounded-card border-4 border-double border-primary bg-surface px-4 py-10 md:p-16">
          <Intro content={{ ...content, links: [] }} centered />
          <ul className="mt-12 grid gap-x-16 gap-y-5 md:grid-cols-2">
            {products.map((product) => (
              <li key={product.slug} className="relative flex items-center gap-4">
                <Figure
                  of={{ image: product.image_url ?? undefined, art: product.name }}
                  seed={product.slug}
                  sizes="96px"
                  className="aspect-[4/5] w-16 shrink-0 rounded-full md:w-20"
                />
                <div className="min-w-0 flex-1">
                  <div className="mb-1 flex items-baseline gap-2">
                    <ItemTitle
                      item={{ title: product.name, href: `/products/${product.slug}` }}
                      className="text-lg md:text-subtitle"
                    />
                    <span className="min-w-4 flex-1 border-b-2 border-dotted border-border" />
                    <ProductPrice product={product} className="shrink-0" />
                  </div>
                  <SampleMark of={product} />
                </div>
              </li>
            ))}
          </ul>
          <Actions links={content.links} className="mt-12 justify-center" />
        </div>
      </div>
    </Section>
  );
}

import { ProductCard } from "@/components/product-card";
import { listProducts } from "@/lib/catalog";
import { ListIntro, Section, type Content } from "./parts";

const content: Content = {};

export async function Template() {
  const [first, ...others] = await listProducts({ limit: 5, category: content.category });
  if (!first) return null;
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
        <div className="grid items-start gap-x-6 gap-y-10 md:grid-cols-[11fr_10fr]">
          <div className="md:sticky md:top-8">
            <ProductCard product={first} />
          </div>
          <ul className="grid grid-cols-2 gap-x-4 gap-y-8 md:gap-x-6">
            {others.map((product) => (
              <li key={product.slug}>
                <ProductCard product={product} />
              </li>
            ))}
          </ul>
        </div>
      </div>
    </Section>
  );
}

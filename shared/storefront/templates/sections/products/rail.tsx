import { ProductCard } from "@/components/product-card";
import { listProducts } from "@/lib/catalog";
import { ListIntro, Section, type Content } from "./parts";

const content: Content = {};

export async function Template() {
  const products = await listProducts({ limit: 10, category: content.category });
  if (products.length === 0) return null;
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
      </div>
      <ul className="rail">
        {products.map((product) => (
          <li key={product.slug} className="w-[68vw] max-w-88">
            <ProductCard product={product} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

import { ProductCard } from "@/components/product-card";
import { listProducts } from "@/lib/catalog";
import { ListIntro, Section, type Content } from "./parts";

const content: Content = {
  title: "Products",
};

export async function ProductsSection() {
  const products = await listProducts({ limit: 8, category: content.category });
  if (products.length === 0) return null;
  const columns = products.length % 3 === 0 ? "md:grid-cols-3" : "md:grid-cols-4";
  return (
    <Section id="products" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
        <ul className={`grid grid-cols-2 gap-x-4 gap-y-10 md:gap-x-6 md:gap-y-14 ${columns}`}>
          {products.map((product) => (
            <li key={product.slug}>
              <ProductCard product={product} />
            </li>
          ))}
        </ul>
      </div>
    </Section>
  );
}

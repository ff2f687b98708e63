import { Organization } from "@/components/organization";
import { HeroSection } from "@/components/sections/hero";
import { ProductsSection } from "@/components/sections/products";
import { pageMetadata } from "@/lib/seo";

export const metadata = pageMetadata({
  title: "My shop · Opening soon",
  path: "/",
});

export default function Page() {
  return (
    <>
      <HeroSection />
      <ProductsSection />
      <Organization />
    </>
  );
}

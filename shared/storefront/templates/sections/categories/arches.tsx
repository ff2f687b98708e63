import { listCategories } from "@/lib/catalog";
import { Figure, Intro, ItemTitle, Section, type Content } from "./parts";

const content: Content = {};

export async function Template() {
  const categories = await listCategories();
  if (categories.length === 0) return null;
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <Intro content={content} centered />
        <ul className="mt-12 flex flex-wrap justify-center gap-x-4 gap-y-8 md:gap-x-10">
          {categories.slice(0, 8).map(({ slug, name }) => (
            <li key={slug} className="relative w-[29%] text-center md:w-64">
              <Figure of={{ art: name }} seed={slug} className="mb-5 aspect-[4/5] rounded-t-full" />
              <ItemTitle item={{ title: name, href: `/shop?category=${slug}` }} className="md:text-subtitle" />
            </li>
          ))}
        </ul>
      </div>
    </Section>
  );
}

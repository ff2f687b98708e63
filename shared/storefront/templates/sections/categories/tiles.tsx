import { listCategories } from "@/lib/catalog";
import { Arrow, Figure, ItemTitle, ListIntro, Section, type Content } from "./parts";

const content: Content = {};

export async function Template() {
  const categories = await listCategories();
  if (categories.length === 0) return null;
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
        <ul className="grid gap-4 sm:grid-cols-[repeat(auto-fit,minmax(16rem,1fr))] md:gap-6">
          {categories.slice(0, 8).map(({ slug, name }) => (
            <li key={slug} className="relative overflow-hidden rounded-card border border-border bg-surface">
              <Figure of={{ art: name }} seed={slug} className="aspect-[5/4]" />
              <div className="flex items-center justify-between gap-4 p-5">
                <ItemTitle item={{ title: name, href: `/shop?category=${slug}` }} />
                <Arrow />
              </div>
            </li>
          ))}
        </ul>
      </div>
    </Section>
  );
}

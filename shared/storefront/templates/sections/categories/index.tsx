import { listCategories } from "@/lib/catalog";
import { ordinal } from "./items";
import { Arrow, Figure, ItemTitle, ListIntro, Section, type Content } from "./parts";

const content: Content = {};

export async function Template() {
  const categories = await listCategories();
  if (categories.length === 0) return null;
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
        <ul className="border-t border-foreground">
          {categories.slice(0, 8).map(({ slug, name }, index) => (
            <li key={slug} className="relative flex items-center gap-5 border-b border-foreground py-4 md:gap-10">
              <span className="eyebrow">{ordinal(index)}</span>
              <ItemTitle
                item={{ title: name, href: `/shop?category=${slug}` }}
                className="min-w-0 flex-1 text-title md:text-display"
              />
              <Figure of={{ art: name }} seed={slug} className="aspect-square w-16 shrink-0 rounded-card md:w-28" />
              <Arrow className="size-6 md:size-10" />
            </li>
          ))}
        </ul>
      </div>
    </Section>
  );
}

import { Attribution } from "./items";
import { ListIntro, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
        <div className="grid gap-5 sm:grid-cols-[repeat(auto-fit,minmax(17rem,1fr))]">
          {content.items?.map((item, index) => (
            <figure
              key={index}
              className="flex flex-col justify-between gap-8 rounded-card border border-border bg-surface p-8"
            >
              <blockquote className="text-lg">
                <q>{item.text}</q>
              </blockquote>
              <Attribution item={item} />
            </figure>
          ))}
        </div>
      </div>
    </Section>
  );
}

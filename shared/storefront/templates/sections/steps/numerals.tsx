import { ordinal } from "./items";
import { Eyebrow, ItemTitle, ListIntro, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
        <ol className="grid gap-px overflow-hidden rounded-card border border-foreground bg-foreground md:auto-cols-fr md:grid-flow-col">
          {content.items?.map((item, index) => (
            <li key={index} className="relative bg-background p-6 md:p-8">
              <p className="heading mb-8 text-display text-primary md:mb-16">{ordinal(index)}</p>
              <Eyebrow text={item.meta} />
              <ItemTitle item={item} />
              <Paragraphs text={item.text} className="mt-3" />
            </li>
          ))}
        </ol>
      </div>
    </Section>
  );
}

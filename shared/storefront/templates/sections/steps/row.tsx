import { ordinal } from "./items";
import { Eyebrow, ItemTitle, ListIntro, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
        <ol className="grid gap-y-10 md:auto-cols-fr md:grid-flow-col">
          {content.items?.map((item, index) => (
            <li key={index} className="relative">
              <div className="mb-6 flex items-center">
                <span className="grid size-12 place-items-center rounded-full border border-primary text-primary">
                  {ordinal(index)}
                </span>
                <span className="h-px flex-1 bg-border" />
              </div>
              <Eyebrow text={item.meta} />
              <ItemTitle item={item} />
              <Paragraphs text={item.text} className="mt-3 pe-8" />
            </li>
          ))}
        </ol>
      </div>
    </Section>
  );
}

import { Eyebrow, ItemTitle, ListIntro, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
        <ul className="grid gap-10 sm:grid-cols-[repeat(auto-fit,minmax(14rem,1fr))]">
          {content.items?.map((item, index) => (
            <li key={index} className="relative border-t border-foreground pt-5">
              <Eyebrow text={item.meta} />
              <ItemTitle item={item} />
              <Paragraphs text={item.text} className="mt-3" />
            </li>
          ))}
        </ul>
      </div>
    </Section>
  );
}

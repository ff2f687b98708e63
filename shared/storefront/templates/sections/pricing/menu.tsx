import { Intro, ItemTitle, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <Intro content={content} centered />
        <ul className="mx-auto mt-12 max-w-2xl space-y-8">
          {content.items?.map((item, index) => (
            <li key={index} className="relative">
              <div className="flex items-baseline gap-3">
                <ItemTitle item={item} />
                <span className="min-w-4 flex-1 border-b-2 border-dotted border-border" />
                <p className="text-lg text-primary">{item.meta}</p>
              </div>
              <Paragraphs text={item.text} className="mt-1" />
            </li>
          ))}
        </ul>
      </div>
    </Section>
  );
}

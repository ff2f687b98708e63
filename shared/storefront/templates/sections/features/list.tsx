import { Intro, ItemTitle, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width grid items-start gap-x-20 gap-y-10 md:grid-cols-2">
        <div className="md:sticky md:top-12">
          <Intro content={content} />
        </div>
        <ul className="divide-y divide-border">
          {content.items?.map((item, index) => (
            <li key={index} className="relative py-7 first:pt-0 last:pb-0">
              <div className="flex flex-wrap items-baseline justify-between gap-x-6">
                <ItemTitle item={item} />
                {item.meta && <p className="eyebrow text-primary">{item.meta}</p>}
              </div>
              <Paragraphs text={item.text} className="mt-2" />
            </li>
          ))}
        </ul>
      </div>
    </Section>
  );
}

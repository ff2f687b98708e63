import { Eyebrow, Figure, Intro, ItemTitle, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <Intro content={content} centered />
        <ul className="mt-12 grid gap-5 sm:grid-cols-[repeat(auto-fit,minmax(16rem,1fr))]">
          {content.items?.map((item, index) => (
            <li key={index} className="relative rounded-card border border-border bg-surface px-7 py-10 text-center">
              <Figure
                of={{ art: item.title, ...item }}
                seed={item.title}
                sizes="144px"
                className="mx-auto mb-7 aspect-[4/5] w-36 rounded-full"
              />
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

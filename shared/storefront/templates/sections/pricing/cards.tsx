import { Actions, Intro, ItemTitle, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <Intro content={{ ...content, links: [] }} centered />
        <ul className="mx-auto mt-12 grid max-w-5xl gap-5 sm:grid-cols-[repeat(auto-fit,minmax(15rem,1fr))]">
          {content.items?.map((item, index) => (
            <li key={index} data-tone={index === 1 ? "primary" : "muted"} className="relative rounded-card p-8 md:p-10">
              <ItemTitle item={item} />
              <p className="heading my-7 text-title">{item.meta}</p>
              <Paragraphs text={item.text} className="border-t border-border pt-6" />
            </li>
          ))}
        </ul>
        <Actions links={content.links} className="mt-10 justify-center" />
      </div>
    </Section>
  );
}

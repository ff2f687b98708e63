import { Actions, Eyebrow, Figure, Paragraphs, Section, spanning, type Content } from "./parts";

const content: Content = {};

export function Template() {
  const longestLine = Math.max(...(content.title ?? "").split("\n").map((line) => line.length));
  return (
    <Section id="template" tone={content.tone} className="pt-8 md:pt-12">
      <div className="@container page-width">
        <Eyebrow text={content.eyebrow} />
        <h1 className="leading-(--heading-leading)" style={spanning(Math.min(longestLine, 22), "14rem")}>
          {content.title}
        </h1>
        <div className="flex flex-wrap items-end justify-between gap-6 py-7 md:py-9">
          <Paragraphs text={content.text} className="max-w-lg text-lg" />
          <Actions links={content.links} className="" />
        </div>
      </div>
      <Figure of={content} seed="template" eager sizes="100vw" className="aspect-square sm:aspect-[2/1]" />
    </Section>
  );
}

import { Actions, Eyebrow, Figure, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone} className="grid">
      <Figure
        of={content}
        seed="template"
        eager
        sizes="100vw"
        className="max-md:aspect-square md:col-start-1 md:row-start-1 md:min-h-[min(86dvh,52rem)]"
      />
      <div className="page-width relative self-end max-md:-mt-14 md:col-start-1 md:row-start-1 md:py-12">
        <div className="max-w-xl rounded-card bg-background p-6 md:p-11">
          <Eyebrow text={content.eyebrow} />
          <h1 className="text-title">{content.title}</h1>
          <Paragraphs text={content.text} className="mt-5 text-lg" />
          <Actions links={content.links} />
        </div>
      </div>
    </Section>
  );
}

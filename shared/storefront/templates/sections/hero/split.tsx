import { Actions, Eyebrow, Figure, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone} className="grid md:grid-cols-2">
      <div className="flex flex-col justify-center px-gutter py-section md:ps-edge md:pe-14">
        <Eyebrow text={content.eyebrow} />
        <h1 className="text-display">{content.title}</h1>
        <Paragraphs text={content.text} className="mt-6 max-w-md text-lg" />
        <Actions links={content.links} className="mt-9" />
      </div>
      <Figure
        of={content}
        seed="template"
        eager
        className="max-md:order-first max-md:aspect-[5/4] md:min-h-[min(82dvh,48rem)]"
      />
    </Section>
  );
}

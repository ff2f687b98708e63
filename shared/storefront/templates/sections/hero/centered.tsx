import { Actions, Eyebrow, Figure, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone} className="pt-section pb-4">
      <div className="page-width text-center">
        <Eyebrow text={content.eyebrow} />
        <h1 className="mx-auto max-w-4xl text-display">{content.title}</h1>
        <Paragraphs text={content.text} className="mx-auto mt-6 max-w-xl text-lg" />
        <Actions links={content.links} className="mt-8 justify-center" />
        <Figure
          of={content}
          seed="template"
          eager
          sizes="100vw"
          className="mt-12 aspect-[5/4] rounded-card md:aspect-[16/9]"
        />
      </div>
    </Section>
  );
}

import { Actions, Eyebrow, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width py-6 text-center md:py-10">
        <Eyebrow text={content.eyebrow} />
        <h2 className="mx-auto max-w-4xl text-title">{content.title}</h2>
        <div className="mx-auto my-8 h-12 w-px bg-primary" />
        <Paragraphs text={content.text} className="mx-auto max-w-xl text-lg" />
        <Actions links={content.links} className="mt-8 justify-center" />
      </div>
    </Section>
  );
}

import { Actions, Eyebrow, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width flex flex-wrap items-end justify-between gap-x-16 gap-y-8">
        <div className="max-w-3xl">
          <Eyebrow text={content.eyebrow} />
          <h2 className="text-display">{content.title}</h2>
          <Paragraphs text={content.text} className="mt-5 max-w-xl text-lg" />
        </div>
        <Actions links={content.links} className="" />
      </div>
    </Section>
  );
}

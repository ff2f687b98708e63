import { Actions, Eyebrow, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width grid items-end gap-x-16 gap-y-6 md:grid-cols-[3fr_2fr]">
        <div>
          <Eyebrow text={content.eyebrow} />
          <h1 className="text-display">{content.title}</h1>
        </div>
        <div>
          <Paragraphs text={content.text} className="text-lg" />
          <Actions links={content.links} />
        </div>
      </div>
    </Section>
  );
}

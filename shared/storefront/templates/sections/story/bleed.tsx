import { Figure, Intro, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone} className="grid md:grid-cols-2">
      <div className="self-center px-gutter py-section md:ps-edge md:pe-16">
        <Intro content={content} />
      </div>
      <Figure of={content} seed="template" className="min-h-80 md:min-h-144" />
    </Section>
  );
}

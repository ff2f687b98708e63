import { Figure, Intro, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width grid items-center gap-x-20 gap-y-10 md:grid-cols-2">
        <Figure of={content} seed="template" className="aspect-square rounded-card" />
        <Intro content={content} />
      </div>
    </Section>
  );
}

import { Figure, Intro, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <div data-tone="primary" className="grid overflow-hidden rounded-card md:grid-cols-2">
          <div className="self-center p-8 md:p-16">
            <Intro content={content} />
          </div>
          <Figure of={content} seed="template" className="min-h-64 md:min-h-104" />
        </div>
      </div>
    </Section>
  );
}

import { Figure, Intro, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone} className="grid *:col-start-1 *:row-start-1">
      <Figure of={{ art: "pattern", ...content }} seed="template" sizes="100vw" className="" />
      <div className="page-width relative py-section">
        <div className="mx-auto max-w-2xl rounded-card bg-background px-6 py-12 md:p-16">
          <Intro content={content} centered />
        </div>
      </div>
    </Section>
  );
}

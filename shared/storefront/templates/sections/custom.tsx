import { Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        {/* markup */}
      </div>
    </Section>
  );
}

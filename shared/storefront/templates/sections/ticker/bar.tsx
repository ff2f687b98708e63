import { Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone} className="py-4">
      <ul className="eyebrow page-width flex flex-wrap justify-center gap-x-10 gap-y-2 md:justify-between">
        {content.items?.map((item, index) => (
          <li key={index}>{item.title}</li>
        ))}
      </ul>
    </Section>
  );
}

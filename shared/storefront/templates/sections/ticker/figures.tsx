import { Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone} className="py-12">
      <dl className="page-width grid grid-cols-2 gap-y-8 md:auto-cols-fr md:grid-flow-col md:grid-cols-none">
        {content.items?.map((item, index) => (
          <div key={index} className="border-s border-border px-5 md:px-8">
            <dt className="heading text-title text-primary">{item.title}</dt>
            <dd className="mt-2 text-muted-foreground">{item.text}</dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}

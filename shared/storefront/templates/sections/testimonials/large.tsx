import { Attribution } from "./items";
import { Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width space-y-14 text-center">
        <h2 className="eyebrow text-primary">{content.title}</h2>
        {content.items?.map((item, index) => (
          <figure key={index} className="mx-auto max-w-4xl space-y-7">
            <blockquote className="heading text-title">
              <q>{item.text}</q>
            </blockquote>
            <Attribution item={item} />
          </figure>
        ))}
      </div>
    </Section>
  );
}

import { Attribution } from "./items";
import { Intro, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width grid items-start gap-x-20 gap-y-10 md:grid-cols-[2fr_3fr]">
        <Intro content={content} />
        <div className="space-y-12">
          {content.items?.map((item, index) => (
            <figure key={index} className="space-y-4 border-s-2 border-primary ps-7">
              <blockquote className="text-xl">{item.text}</blockquote>
              <Attribution item={item} />
            </figure>
          ))}
        </div>
      </div>
    </Section>
  );
}

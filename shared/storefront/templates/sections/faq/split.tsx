import { JsonLd } from "@/components/json-ld";
import { questions } from "@/lib/seo";
import { Question } from "./items";
import { Intro, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <JsonLd data={questions(content.items)} />
      <div className="page-width grid items-start gap-x-20 gap-y-8 md:grid-cols-[2fr_3fr]">
        <Intro content={content} />
        <div className="divide-y divide-border border-y border-border">
          {content.items?.map((item, index) => (
            <Question key={index} item={item} open={index === 0} />
          ))}
        </div>
      </div>
    </Section>
  );
}

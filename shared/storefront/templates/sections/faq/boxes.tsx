import { JsonLd } from "@/components/json-ld";
import { questions } from "@/lib/seo";
import { Question } from "./items";
import { Intro, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <JsonLd data={questions(content.items)} />
      <div className="page-width">
        <Intro content={content} centered />
        <div className="mx-auto mt-12 max-w-3xl space-y-3 *:rounded-card *:border *:border-border *:bg-surface *:px-7">
          {content.items?.map((item, index) => (
            <Question key={index} item={item} open={index === 0} />
          ))}
        </div>
      </div>
    </Section>
  );
}

import { JsonLd } from "@/components/json-ld";
import { questions } from "@/lib/seo";
import { ListIntro, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <JsonLd data={questions(content.items)} />
      <div className="page-width">
        <ListIntro content={content} />
        <dl className="grid gap-x-16 gap-y-10 md:grid-cols-2">
          {content.items?.map((item, index) => (
            <div key={index} className="border-t border-border pt-6">
              <dt className="heading text-subtitle">{item.title}</dt>
              <dd>
                <Paragraphs text={item.text} className="mt-3" />
              </dd>
            </div>
          ))}
        </dl>
      </div>
    </Section>
  );
}

import { Address } from "@/components/site-nav";
import { Facts } from "./items";
import { Intro, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width space-y-9">
        <Intro content={content} centered />
        <Address className="text-center text-xl" />
        <div className="mx-auto max-w-md">
          <Facts items={content.items} />
        </div>
      </div>
    </Section>
  );
}

import { Address } from "@/components/site-nav";
import { Facts } from "./items";
import { Figure, Intro, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <div className="grid overflow-hidden rounded-card border border-border bg-surface md:grid-cols-2">
          <Figure of={content} seed="template" className="min-h-72" />
          <div className="space-y-8 p-7 md:p-14">
            <Intro content={content} />
            <Address className="text-lg" />
            <Facts items={content.items} />
          </div>
        </div>
      </div>
    </Section>
  );
}

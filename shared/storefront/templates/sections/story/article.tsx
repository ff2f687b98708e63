import { Actions, Eyebrow, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <div className="grid gap-x-16 gap-y-6 border-t border-foreground pt-8 md:grid-cols-[2fr_3fr]">
          <div>
            <Eyebrow text={content.eyebrow} />
            <h2 className="text-title">{content.title}</h2>
          </div>
          <div className="max-w-2xl">
            <Paragraphs
              text={content.text}
              className="text-lg *:first:text-xl *:first:text-foreground md:*:first:text-2xl"
            />
            <Actions links={content.links} />
          </div>
        </div>
      </div>
    </Section>
  );
}

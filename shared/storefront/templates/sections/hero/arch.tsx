import { Actions, Eyebrow, Figure, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone} className="py-10 md:py-16">
      <div className="page-width grid items-center gap-x-16 gap-y-12 md:grid-cols-[6fr_5fr]">
        <div>
          <Eyebrow text={content.eyebrow} />
          <h1 className="text-display">{content.title}</h1>
          <Paragraphs text={content.text} className="mt-7 max-w-md text-lg" />
          <Actions links={content.links} className="mt-9" />
        </div>
        <div className="relative">
          <div className="rounded-t-full border border-border p-3">
            <Figure of={content} seed="template" eager className="aspect-[5/6] rounded-t-full" />
          </div>
          {content.items?.slice(0, 1).map((item) => (
            <div key={item.title} className="absolute -start-3 bottom-8 w-1/3 md:-start-16">
              <Figure
                of={{ art: item.title, ...item }}
                seed={item.title}
                sizes="20vw"
                className="aspect-square rounded-full border-8 border-background"
              />
            </div>
          ))}
        </div>
      </div>
    </Section>
  );
}

import { Caption } from "./items";
import { Figure, ListIntro, Section, type Content } from "./parts";

const content: Content = {};

// Six frames that repeat down the page.
const frames = [
  { place: "md:col-span-7", shape: "aspect-[3/2]" },
  { place: "max-md:ms-16 md:col-span-4 md:col-start-9 md:mt-40", shape: "aspect-[4/5]" },
  { place: "max-md:me-16 md:col-span-4 md:col-start-2", shape: "aspect-[4/5]" },
  { place: "md:col-span-6 md:col-start-7 md:mt-32", shape: "aspect-[3/2]" },
  { place: "md:col-span-8", shape: "aspect-video" },
  { place: "max-md:ms-16 md:col-span-3 md:col-start-10 md:self-end", shape: "aspect-[3/4]" },
];

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <ListIntro content={content} />
        <ul className="grid gap-x-5 gap-y-12 md:grid-cols-12 md:gap-y-20">
          {content.items?.map((item, index) => {
            const { place, shape } = frames[index % frames.length]!;
            return (
              <li key={index} className={`relative ${place}`}>
                <Figure of={{ art: item.title, ...item }} seed={item.title} className={`rounded-card ${shape}`} />
                <Caption item={item} />
              </li>
            );
          })}
        </ul>
      </div>
    </Section>
  );
}

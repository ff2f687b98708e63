import { ordinal } from "./items";
import { Intro, ItemTitle, Paragraphs, Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone}>
      <div className="page-width">
        <Intro content={content} centered />
        <ol className="mx-auto mt-14 max-w-3xl">
          {content.items?.map((item, index) => (
            <li
              key={index}
              className="group relative grid grid-cols-[5.5rem_1fr] gap-x-5 md:grid-cols-[13rem_1fr] md:gap-x-10"
            >
              <p className="heading text-end text-subtitle text-primary">{item.meta ?? ordinal(index)}</p>
              <div className="min-w-0 border-s border-primary ps-6 pb-10 group-last:border-transparent group-last:pb-0 md:ps-10">
                <span className="absolute mt-2 -ms-[1.9rem] size-3 rotate-45 bg-primary md:-ms-[2.9rem]" />
                <ItemTitle item={item} />
                <Paragraphs text={item.text} className="mt-2" />
              </div>
            </li>
          ))}
        </ol>
      </div>
    </Section>
  );
}

import { Section, type Content } from "./parts";

const content: Content = {};

export function Template() {
  return (
    <Section id="template" tone={content.tone} className="overflow-clip py-5">
      {/* It slides as the page scrolls, so nothing moves while a visitor reads. */}
      <div className="drift flex w-max">
        {[0, 1, 2, 3].map((copy) => (
          <ul key={copy} aria-hidden={copy > 0} className="flex">
            {content.items?.map((item, index) => (
              <li key={index} className="heading flex items-center gap-7 ps-7 text-2xl whitespace-nowrap md:text-4xl">
                {item.title}
                <span className="size-2.5 rotate-45 bg-primary" />
              </li>
            ))}
          </ul>
        ))}
      </div>
    </Section>
  );
}

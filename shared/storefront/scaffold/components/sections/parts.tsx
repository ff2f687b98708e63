import type { CSSProperties, ReactNode } from "react";
import { Art } from "@/components/art";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Picture } from "@/components/ui/picture";
import type { SiteLink } from "@/lib/site";

/** Each tone has its own set of colour tokens in app/theme.css. */
export type Tone = "plain" | "muted" | "primary" | "accent" | "inverse";

export interface Visual {
  /** A photograph, by its address or its path under public/. It takes the place of `art`. */
  image?: string;
  /** What to draw, or "pattern". */
  art?: string;
}

export interface Item extends Visual {
  title: string;
  text?: string;
  /** A price, a date, a place: whatever is set in small type beside the title. */
  meta?: string;
  href?: string;
}

export interface Content extends Visual {
  tone?: Tone;
  eyebrow?: string;
  title?: string;
  /** An empty line starts a new paragraph. */
  text?: string;
  items?: Item[];
  links?: SiteLink[];
  /** The slug of the category that a list of products is limited to. */
  category?: string;
}

interface SectionProps {
  id: string;
  tone?: Tone;
  className?: string;
  children: ReactNode;
}

export function Section({ id, tone = "plain", className = "py-section", children }: SectionProps) {
  return (
    <section id={id} data-section={id} data-tone={tone} className={className}>
      {children}
    </section>
  );
}

export function Eyebrow({ text }: { text?: string }) {
  return text && <p className="eyebrow mb-4 text-primary">{text}</p>;
}

export function Paragraphs({ text, className = "" }: { text?: string; className?: string }) {
  if (!text) return null;
  return (
    <div className={`space-y-4 whitespace-pre-line text-pretty text-muted-foreground ${className}`}>
      {text.split(/\n\s*\n/).map((paragraph, index) => (
        <p key={index}>{paragraph}</p>
      ))}
    </div>
  );
}

export function Actions({ links, className = "mt-8" }: { links?: SiteLink[]; className?: string }) {
  if (!links?.length) return null;
  return (
    <div className={`flex flex-wrap items-center gap-x-7 gap-y-3 ${className}`}>
      {links.map((link, index) =>
        index === 0 ? (
          <ButtonLink key={index} href={link.href}>
            {link.label}
          </ButtonLink>
        ) : (
          <ArrowLink key={index} link={link} />
        ),
      )}
    </div>
  );
}

export function Arrow({ className = "size-4" }: { className?: string }) {
  return (
    <svg
      aria-hidden="true"
      viewBox="0 0 16 16"
      fill="none"
      stroke="currentColor"
      strokeWidth={1.25}
      className={`shrink-0 rtl:-scale-x-100 ${className}`}
    >
      <path d="M1 8h13M9 3l5 5-5 5" />
    </svg>
  );
}

export function ArrowLink({ link }: { link: SiteLink }) {
  return (
    <Link
      href={link.href}
      className="inline-flex items-center gap-2 py-2 font-medium underline-offset-8 hover:underline"
    >
      {link.label}
      <Arrow />
    </Link>
  );
}

/** A section's eyebrow, title, text and links, one above the other. */
export function Intro({ content, centered }: { content: Content; centered?: boolean }) {
  return (
    <div className={centered ? "mx-auto max-w-2xl text-center" : "max-w-2xl"}>
      <Eyebrow text={content.eyebrow} />
      {content.title && <h2 className="text-title">{content.title}</h2>}
      <Paragraphs text={content.text} className="mt-5 text-lg" />
      <Actions links={content.links} className={centered ? "mt-8 justify-center" : "mt-8"} />
    </div>
  );
}

/** The same above a list, with the links at the far end. */
export function ListIntro({ content }: { content: Content }) {
  return (
    <div className="mb-10 flex flex-wrap items-end justify-between gap-x-10 gap-y-3 md:mb-14">
      <Intro content={{ ...content, links: [] }} />
      <div className="flex flex-wrap gap-x-7">
        {content.links?.map((link, index) => (
          <ArrowLink key={index} link={link} />
        ))}
      </div>
    </div>
  );
}

/** An item's title. With an address, it makes the nearest `relative` box around it a link. */
export function ItemTitle({ item, className = "text-subtitle" }: { item: Item; className?: string }) {
  return (
    <h3 className={className}>
      {item.href ? (
        <Link href={item.href} className="after:absolute after:inset-0 hover:text-primary">
          {item.title}
        </Link>
      ) : (
        item.title
      )}
    </h3>
  );
}

interface FigureProps {
  of: Visual & { title?: string };
  seed: string;
  /** Gives the box its shape. */
  className: string;
  sizes?: string;
  eager?: boolean;
}

/** A photograph where there is one, and otherwise a drawing. */
export function Figure({ of, seed, className, sizes = "(min-width: 768px) 50vw, 100vw", eager }: FigureProps) {
  return (
    <div className={`relative overflow-hidden bg-muted ${className}`}>
      {of.image ? (
        <Picture src={of.image} seed={seed} alt={of.title ?? ""} sizes={sizes} eager={eager} />
      ) : (
        <Art seed={seed} subject={of.art} pattern={of.art === "pattern"} className="absolute inset-0" />
      )}
    </div>
  );
}

/** A font size at which `letters` letters of a heading span the nearest `@container`. */
export function spanning(letters: number, largest: string): CSSProperties {
  return { fontSize: `min(${largest}, 100cqi / (${letters} * var(--heading-letter-width)))` };
}

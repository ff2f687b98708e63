import type { ReactNode } from "react";

export interface SceneProps {
  seed: string;
}

export interface StillProps extends SceneProps {
  subject: string;
}

export type Point = readonly [x: number, y: number];

// Set in app/theme.css. Unlike the colour tokens, these stay the same inside a dark or tinted section.
export const primary = "var(--art-primary)";
export const accent = "var(--art-accent)";
export const paper = "var(--art-paper)";
export const light = "var(--art-light)";
export const dark = "var(--art-dark)";

/** `percent` of `color`, and the rest `base`. */
export function mix(color: string, percent: number, base: string): string {
  return `color-mix(in oklab,${color} ${percent}%,${base})`;
}

export interface Random {
  between(low: number, high: number): number;
  pick<T>(choices: readonly T[]): T;
}

/** Whole numbers only, so that the server and the browser draw exactly the same. */
export function randomFrom(seed: string): Random {
  let state = 2166136261;
  for (const letter of seed) state = Math.imul(state ^ letter.charCodeAt(0), 16777619);

  function between(low: number, high: number): number {
    state = (state + 0x9e3779b9) | 0;
    const stirred = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    return low + (((stirred ^ (stirred >>> 13)) >>> 0) % (high - low + 1));
  }
  return { between, pick: (choices) => choices[between(0, choices.length - 1)]! };
}

/** The first of `things` whose words occur in `subject`. */
export function named<T extends { words: RegExp }>(subject: string, things: readonly T[]): T | undefined {
  return things.find((thing) => thing.words.test(subject));
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Path commands for a smooth curve from the first point to the last, pulled by those between. */
export function curve(points: readonly Point[]): string {
  const steps = points.slice(1, -1).map(([x, y], index) => {
    const [nextX, nextY] = points[index + 2]!;
    const isLast = index === points.length - 3;
    return `Q${x} ${y} ${isLast ? nextX : (x + nextX) / 2} ${isLast ? nextY : (y + nextY) / 2}`;
  });
  return points[0]!.join(" ") + steps.join("");
}

/** Scattered dots as one path, to be stroked with round caps. */
export function dots(random: Random, count: number, [left, top]: Point, [right, bottom]: Point): string {
  return times(count, () => `M${random.between(left, right)} ${random.between(top, bottom)}h.1`).join("");
}

/** A 400 by 500 stage that is never cropped. Backdrops should run well past it, as `Wall` does. */
export function Portrait({ children }: { children: ReactNode }) {
  return <svg viewBox="0 0 400 500">{children}</svg>;
}

/** A 1200 by 800 stage that is cropped to fill its box, so what matters belongs near the middle. */
export function Panorama({ children }: { children: ReactNode }) {
  return (
    <svg viewBox="0 0 1200 800" preserveAspectRatio="xMidYMid slice">
      {children}
    </svg>
  );
}

/** Paints everything below `top`. */
export function Wall({ fill, top = -1500, opacity }: { fill: string; top?: number; opacity?: number }) {
  return <rect x={-1500} y={top} width={4000} height={4000} fill={fill} opacity={opacity} />;
}

interface PlaceProps {
  x: number;
  y: number;
  scale?: number;
  turn?: number;
  children: ReactNode;
}

export function Place({ x, y, scale = 1, turn = 0, children }: PlaceProps) {
  return <g transform={`translate(${x} ${y}) rotate(${turn}) scale(${scale})`}>{children}</g>;
}

/** A leafy stem that grows up from the origin, about 240 tall. */
export function Sprig({ fill }: { fill: string }) {
  return (
    <g fill={fill}>
      <path d="M0 0Q-4-110 22-205" fill="none" stroke={fill} strokeWidth={2.5} />
      {times(9, (leaf) => (
        <Place
          key={leaf}
          x={Math.round(leaf * leaf * 0.34)}
          y={-52 - leaf * 19}
          turn={leaf === 8 ? 16 : leaf % 2 ? 58 : -46}
          scale={1 - leaf / 32}
        >
          <path d="M0 0C-14-16-12-40 0-58 12-40 14-16 0 0" />
        </Place>
      ))}
    </g>
  );
}

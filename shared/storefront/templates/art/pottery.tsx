import { useId, type ReactNode } from "react";
import {
  Panorama,
  Place,
  Portrait,
  Sprig,
  Wall,
  accent,
  curve,
  dark,
  dots,
  light,
  mix,
  named,
  paper,
  primary,
  randomFrom,
  times,
} from "./kit";
import type { Point, SceneProps, StillProps } from "./kit";

interface Form {
  words: RegExp;
  /** The right-hand outline from foot to rim, as radius and height. */
  profile: Point[];
  /** Handles and spouts, stroked behind the body. */
  limbs?: string;
  lid?: boolean;
  sprig?: boolean;
}

const teapot: Form = {
  words: /teapot|théière|tetera|teekanne/i,
  profile: [
    [54, 0],
    [100, 26],
    [102, 104],
    [46, 138],
  ],
  limbs: "M82-104C156-124 156-30 84-40M-84-44C-128-48-116-100-146-116",
  lid: true,
};
const mug: Form = {
  words: /mug|tasse|taza|becher|coffee/i,
  profile: [
    [62, 0],
    [76, 6],
    [78, 80],
    [73, 164],
  ],
  limbs: "M70-130C142-142 140-38 72-42",
};
const cup: Form = {
  words: /cup|tumbler|beaker|planter|gobelet|candle/i,
  profile: [
    [40, 0],
    [70, 18],
    [80, 90],
    [82, 160],
  ],
};
const bowl: Form = {
  words: /bowl|\bbol|dish|schale|cuenco|table/i,
  profile: [
    [46, 0],
    [48, 14],
    [104, 32],
    [134, 84],
    [138, 124],
  ],
};
const jug: Form = {
  words: /jug|pitcher|carafe|pichet|krug|jarra/i,
  profile: [
    [54, 0],
    [84, 36],
    [76, 130],
    [40, 190],
    [56, 244],
  ],
  limbs: "M44-208C128-226 128-110 68-92",
};
const bottle: Form = {
  words: /bottle|bud|oil|bouteille/i,
  profile: [
    [50, 0],
    [70, 8],
    [72, 150],
    [16, 182],
    [13, 240],
    [19, 272],
  ],
};
const jar: Form = {
  words: /jar|moon|urn|\bpot\b/i,
  profile: [
    [46, 0],
    [112, 34],
    [130, 130],
    [92, 204],
    [48, 214],
    [54, 236],
  ],
};
const vase: Form = {
  words: /vase|jarrón|flower/i,
  profile: [
    [40, 0],
    [84, 44],
    [96, 124],
    [30, 166],
    [22, 192],
    [33, 212],
  ],
  sprig: true,
};
const forms = [teapot, mug, cup, bowl, jug, bottle, jar, vase];

const clay = mix("#c9a27e", 88, primary);
const chalk = mix(light, 92, clay);
const glazes = [primary, accent, chalk, mix(dark, 82, accent), mix(accent, 55, light)];
const walls = [mix(clay, 34, paper), mix(accent, 24, paper), mix(primary, 20, paper), mix(clay, 52, paper)];

function Vessel({ form, glaze, seed }: { form: Form; glaze: string; seed: string }) {
  const id = useId();
  const random = randomFrom(seed);
  const right = form.profile.map(([radius, height]): Point => [radius, -height]);
  const left = right.map(([x, y]): Point => [-x, y]).reverse();
  const [foot] = right[0]!;
  const [rim, top] = right.at(-1)!;
  const belly = Math.max(...right.map(([x]) => x));
  const outline = `M${curve(right)}L${curve(left)}Q0 ${foot / 4} ${foot} 0`;
  const dip = Math.round((top * random.between(16, 36)) / 100);
  const glazeEdge = curve(times(9, (step): Point => [step * 40 - 160, dip + random.between(-7, 9)]));

  return (
    <>
      <clipPath id={`${id}body`}>
        <path d={outline} />
      </clipPath>
      <linearGradient id={`${id}round`}>
        <stop stopColor="#000" stopOpacity={0.08} />
        <stop offset={0.24} stopColor="#fff" stopOpacity={0.26} />
        <stop offset={0.5} stopColor="#888" stopOpacity={0.02} />
        <stop offset={0.88} stopColor="#1a0e05" stopOpacity={0.36} />
        <stop offset={1} stopColor="#1a0e05" stopOpacity={0.26} />
      </linearGradient>
      <radialGradient id={`${id}shadow`}>
        <stop stopColor="#1a0e05" stopOpacity={0.42} />
        <stop offset={1} stopColor="#1a0e05" stopOpacity={0} />
      </radialGradient>
      <ellipse cx={belly * 0.7} rx={belly * 1.5} ry={20} fill={`url(#${id}shadow)`} />
      <ellipse cy={3} rx={foot * 1.4} ry={12} fill={`url(#${id}shadow)`} />
      {form.limbs && (
        <path d={form.limbs} fill="none" stroke={mix(glaze, 84, dark)} strokeWidth={17} strokeLinecap="round" />
      )}
      <g clipPath={`url(#${id}body)`}>
        <path d={outline} fill={clay} />
        <path d={`M${glazeEdge}V-300H-160Z`} fill={glaze} stroke={mix(glaze, 70, dark)} strokeWidth={2} />
        <path
          d={times(11, (ring) => `M-140 ${-12 - ring * 23}q140 26 280 0`).join("")}
          fill="none"
          stroke="#000"
          strokeWidth={3}
          opacity={0.035}
        />
        <path
          d={dots(random, 70, [-belly, top], [belly, 0])}
          stroke="#2b1a0e"
          strokeWidth={1.7}
          strokeLinecap="round"
          opacity={0.45}
        />
        <path d={outline} fill={`url(#${id}round)`} />
      </g>
      <ellipse
        cy={top}
        rx={rim - 1}
        ry={rim / 7}
        fill={mix(glaze, 62, dark)}
        stroke={mix(glaze, 45, clay)}
        strokeWidth={3}
      />
      {form.lid && (
        <path
          d={`M${-rim} ${top}q${rim} -30 ${rim * 2} 0q${-rim} 10 ${-rim * 2} 0M-9 ${top - 12}a13 13 0 1 1 18 0`}
          fill={glaze}
        />
      )}
      {form.sprig && (
        <Place x={-4} y={top + 3} scale={0.62} turn={-14}>
          <Sprig fill={mix(accent, 55, dark)} />
        </Place>
      )}
    </>
  );
}

function Plate({ glaze, seed }: { glaze: string; seed: string }) {
  return (
    <>
      <circle cx={16} cy={-126} r={134} fill="#1a0e05" opacity={0.13} />
      <circle cy={-134} r={134} fill={glaze} stroke={clay} strokeWidth={5} />
      <circle cy={-134} r={94} fill="#000" opacity={0.14} />
      <circle cx={3} cy={-131} r={92} fill={mix(glaze, 90, light)} />
      <path
        d="M0-134a8 8 0 0 1 14 8 20 20 0 0 1-38-6 36 36 0 0 1 70-8 54 54 0 0 1-96 38"
        fill="none"
        stroke="#000"
        strokeWidth={3}
        opacity={0.05}
      />
      <path
        d={dots(randomFrom(seed), 80, [-92, -226], [92, -42])}
        stroke="#2b1a0e"
        strokeWidth={1.7}
        strokeLinecap="round"
        opacity={0.45}
      />
    </>
  );
}

/** A wall with window light on it, and a table whose far edge is at `horizon`. */
function Room({ wall, horizon, children }: { wall: string; horizon: number; children: ReactNode }) {
  return (
    <>
      <Wall fill={wall} />
      <path
        d="M40 30h130v150H40zM182 30h130v150H182zM40 192h130v150H40zM182 192h130v150H182z"
        transform={`scale(${horizon / 360}) skewY(11) translate(40 -40)`}
        fill="#fff"
        opacity={0.2}
      />
      <Wall fill={mix(wall, 55, light)} top={horizon} />
      {children}
    </>
  );
}

export function Still({ seed, subject }: StillProps) {
  const random = randomFrom(seed);
  const glaze = random.pick(glazes);
  const wall = random.pick(walls);
  const form = named(subject, forms) ?? random.pick(forms);
  return (
    <Portrait>
      <Room wall={wall} horizon={356}>
        <Place x={form === mug ? 182 : 200} y={408} scale={1.06}>
          {/plate|platter|assiette|teller|plato/i.test(subject) ? (
            <Plate glaze={glaze} seed={seed} />
          ) : (
            <Vessel form={form} glaze={glaze} seed={seed} />
          )}
        </Place>
      </Room>
    </Portrait>
  );
}

export function Scene({ seed }: SceneProps) {
  const random = randomFrom(seed);
  const group: [form: Form, glaze: string, x: number, y: number, scale: number][] = [
    [jar, accent, 190, 610, 1.05],
    [random.pick([bottle, jug]), mix(dark, 82, accent), 440, 606, 1.15],
    [teapot, primary, 1030, 630, 0.95],
    [vase, primary, 630, 622, 1.42],
    [random.pick([cup, mug]), accent, 790, 672, 0.72],
    [bowl, chalk, 470, 690, 0.8],
  ];
  return (
    <Panorama>
      <Room wall={random.pick(walls)} horizon={560}>
        {group.map(([form, glaze, x, y, scale]) => (
          <Place key={x} x={x} y={y} scale={scale}>
            <Vessel form={form} glaze={glaze} seed={seed + x} />
          </Place>
        ))}
      </Room>
    </Panorama>
  );
}

/** Glaze test tiles. */
export function Pattern({ seed }: SceneProps) {
  const random = randomFrom(seed);
  return (
    <Panorama>
      <Wall fill={mix(clay, 34, paper)} />
      {times(40, (tile) => (
        <Place key={tile} x={(tile % 10) * 120 + 10} y={Math.floor(tile / 10) * 200 + 10}>
          <rect width={100} height={180} rx={8} fill={clay} />
          <path
            d={`M0 8q0-8 8-8h84q8 0 8 8V${random.between(100, 150)}q-25 16-50 2t-50 4z`}
            fill={random.pick(glazes)}
          />
          <circle cx={50} cy={24} r={6} fill={mix(clay, 34, paper)} />
        </Place>
      ))}
      <path
        d={dots(random, 300, [0, 0], [1200, 800])}
        stroke="#2b1a0e"
        strokeWidth={2.4}
        strokeLinecap="round"
        opacity={0.3}
      />
    </Panorama>
  );
}

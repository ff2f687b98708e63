import { useId } from "react";
import { Panorama, Place, Portrait, Wall, accent, dark, light, mix, named, paper, primary, randomFrom } from "./kit";
import type { SceneProps, StillProps } from "./kit";

interface Flacon {
  words: RegExp;
  /** Standing on the origin. */
  glass: string;
  cap: string;
  facets: string;
  /** How high the seal sits. */
  seal: number;
}

const square: Flacon = {
  words: /parfum|perfume|oud|عود/i,
  glass: "M-66 0q-10 0-10-10V-146q0-14 14-14H62q14 0 14 14V-10q0 10-10 10Z",
  cap: "M-17-160v-16h-17v-48h68v48H17v16Z",
  facets: "M-76-146l14 8H62l14-8M-62-138V-20H62V-138M-74-4l12-16M74-4 62-20",
  seal: 80,
};
const round: Flacon = {
  words: /rose|flor|ورد|jasmin|ياسمين/i,
  glass: "M-36 0C-116-36-104-158-16-166H16C104-158 116-36 36 0Z",
  cap: "M-15-166v-16a28 28 0 1 1 30 0v16Z",
  facets: "M-16-166C-76-130-76-40-22 0M16-166C76-130 76-40 22 0",
  seal: 84,
};
const tall: Flacon = {
  words: /mist|spray|cologne|eau|serum|musk|musc|مسك|wine|lotion/i,
  glass: "M-40 0q-6 0-6-8V-176q0-30 32-32h28q32 2 32 32V-8q0 8-6 8Z",
  cap: "M-14-208v-8h-8v-54q22-8 44 0v54h-8v8Z",
  facets: "M-30-190V-14H30V-190",
  seal: 104,
};
const drop: Flacon = {
  words: /attar|oil|huile|دهن|زيت|زيوت|saffron|زعفران/i,
  glass: "M-34 0l8-14C-108-44-62-118-14-170H14C62-118 108-44 26-14L34 0Z",
  cap: "M-17-170v-14h9C-36-210-8-236 0-276 8-236 36-210 8-184h9v14Z",
  facets: "M-8-170C-40-100-56-50-14-14M8-170C40-100 56-50 14-14M-26-14H26",
  seal: 70,
};
const gem: Flacon = {
  words: /amber|ambre|عنبر|elixir/i,
  glass: "M-44 0-88-56V-116L-40-164H40L88-116V-56L44 0Z",
  cap: "M-15-164v-14l-21-22 16-26h40l16 26-21 22v14Z",
  facets:
    "M-30-24-60-64V-108L-28-140H28L60-108V-64L30-24ZM-44 0l14-24M44 0 30-24M-88-56l28-8M88-56l-28-8M-88-116l28 8M88-116l-28 8M-40-164l12 24M40-164l-12 24",
  seal: 84,
};
const jar: Flacon = {
  words: /cream|balm|candle|bougie|jar|incense|bakh|بخور|شمع|honey/i,
  glass: "M-70 0q-16 0-16-16V-100q0-12 12-12H74q12 0 12 12V-16q0 16-16 16Z",
  cap: "M-82-112v-22Q-60-160-8-164a14 14 0 1 1 16 0Q60-160 82-134v22Z",
  facets: "M-70-100V-16H70V-100",
  seal: 58,
};
const flacons = [drop, jar, round, tall, gem, square];

const gold = "#d2ac62";
const liquids = ["#c8791e", accent, "#8c3a16", mix(accent, 45, "#f0c9a0"), mix(primary, 70, dark)];
const star = "M0-20 6-14H14V-6L20 0 14 6V14H6L0 20-6 14H-14V6L-20 0-14-6V-14H-6Z";
const arch = "M-136 0V-214C-136-300-48-312 0-372 48-312 136-300 136-214V0";

function Bottle({ flacon, liquid }: { flacon: Flacon; liquid: string }) {
  const id = useId();
  return (
    <>
      <radialGradient id={`${id}liquid`} cx={0.42} cy={0.68} r={0.72}>
        <stop stopColor={mix(liquid, 62, "#ffe9b8")} />
        <stop offset={0.5} stopColor={liquid} />
        <stop offset={1} stopColor={mix(liquid, 34, dark)} />
      </radialGradient>
      <linearGradient id={`${id}metal`}>
        <stop stopColor="#8a6528" />
        <stop offset={0.3} stopColor="#f7e5b0" />
        <stop offset={0.55} stopColor={gold} />
        <stop offset={1} stopColor="#6e4e1c" />
      </linearGradient>
      <linearGradient id={`${id}gleam`}>
        <stop offset={0.08} stopColor="#fff" stopOpacity={0} />
        <stop offset={0.16} stopColor="#fff" stopOpacity={0.4} />
        <stop offset={0.3} stopColor="#fff" stopOpacity={0} />
      </linearGradient>
      <path d={flacon.glass} transform="scale(1 -.3)" fill={liquid} opacity={0.16} />
      <path d={flacon.glass} fill={`url(#${id}liquid)`} stroke={mix(gold, 60, light)} strokeWidth={1.2} />
      <path d={flacon.facets} fill="none" stroke="#fff" opacity={0.3} />
      <path d={flacon.glass} fill={`url(#${id}gleam)`} />
      <path d={flacon.cap} fill={`url(#${id}metal)`} />
      <Place x={0} y={-flacon.seal}>
        <circle r={25} fill={dark} stroke={gold} />
        <path d={star} transform="scale(.8)" fill="none" stroke={gold} strokeWidth={1.5} />
        <circle r={3} fill={gold} />
      </Place>
    </>
  );
}

function Lattice({ ground, opacity, size = 1 }: { ground: string; opacity: number; size?: number }) {
  const id = useId();
  return (
    <>
      <pattern id={id} viewBox="-25 -25 50 50" width={50 * size} height={50 * size} patternUnits="userSpaceOnUse">
        <path
          d={`${star}M0-20v-5M0 20v5M-20 0h-5M20 0h5M14 14l11 11M-14 14l-11 11M14-14l11-11M-14-14l-11-11M0-9 9 0 0 9-9 0Z`}
          fill="none"
          stroke={gold}
          strokeWidth={0.7}
        />
      </pattern>
      <Wall fill={ground} />
      <Wall fill={`url(#${id})`} opacity={opacity} />
    </>
  );
}

function Niche({ glow }: { glow: string }) {
  const id = useId();
  return (
    <>
      <radialGradient id={id} cy={0.72} r={0.75}>
        <stop stopColor={mix(glow, 52, paper)} />
        <stop offset={1} stopColor={mix(glow, 8, paper)} />
      </radialGradient>
      <path d={arch} transform="scale(1.07 1.04)" fill={paper} stroke={gold} strokeWidth={0.6} />
      <path d={arch} fill={`url(#${id})`} stroke={gold} strokeWidth={1.4} />
    </>
  );
}

const wall = mix(primary, 7, paper);
const ledge = mix(dark, 22, paper);

export function Still({ seed, subject }: StillProps) {
  const random = randomFrom(seed);
  const liquid = random.pick(liquids);
  return (
    <Portrait>
      <Lattice ground={wall} opacity={0.26} />
      <Place x={200} y={420}>
        <Niche glow={random.pick([primary, accent])} />
      </Place>
      <Wall fill={ledge} top={420} />
      <Place x={200} y={436} scale={1.12}>
        <Bottle flacon={named(subject, flacons) ?? random.pick(flacons)} liquid={liquid} />
      </Place>
    </Portrait>
  );
}

export function Scene({ seed }: SceneProps) {
  const random = randomFrom(seed);
  const group: [flacon: Flacon, x: number, y: number, scale: number][] = [
    [round, 160, 672, 1],
    [gem, 1040, 672, 1],
    [tall, 440, 672, 1.05],
    [drop, 768, 676, 1.05],
    [random.pick([square, gem]), 600, 694, 1.5],
  ];
  return (
    <Panorama>
      <Lattice ground={wall} opacity={0.26} size={1.3} />
      {[160, 1040, 600].map((x) => (
        <Place key={x} x={x} y={650} scale={x === 600 ? 1.56 : 1}>
          <Niche glow={x === 600 ? primary : accent} />
        </Place>
      ))}
      <Wall fill={ledge} top={650} />
      {group.map(([flacon, x, y, scale], index) => (
        <Place key={x} x={x} y={y} scale={scale}>
          <Bottle flacon={flacon} liquid={liquids[(index + 1) % liquids.length]!} />
        </Place>
      ))}
    </Panorama>
  );
}

export function Pattern({ seed }: SceneProps) {
  return (
    <Panorama>
      <Lattice ground={mix(accent, 30, paper)} opacity={0.7} size={randomFrom(seed).pick([2, 3])} />
    </Panorama>
  );
}

import { useId } from "react";
import {
  Panorama,
  Place,
  Portrait,
  Sprig,
  Wall,
  accent,
  dark,
  light,
  mix,
  named,
  paper,
  primary,
  randomFrom,
  times,
} from "./kit";
import type { SceneProps, StillProps } from "./kit";

interface Pack {
  words: RegExp;
  /** Standing on the origin, and at most 260 tall. */
  body: string;
  /** Where the contents show through, as honey does. Otherwise the pack is in the site's colours. */
  fill?: string;
  /** Lids, caps and wicks. */
  trim?: string;
  folds?: string;
  flame?: string;
  /** Its width and height, and how high its middle sits. */
  label: [width: number, height: number, middle: number];
}

const amber = "#b8651b";
const candle: Pack = {
  words: /candle|bougie|kerze|vela|شمع|wax|votive/i,
  body: "M-68 0q-14 0-14-14V-176H82V-14q0 14-14 14Z",
  trim: "M-1.5-176v-20h3v20Z",
  folds: "M-82-166H82M-80-14H80",
  flame: "M0-190C-22-196-12-222 2-248 10-224 24-196 0-190",
  label: [104, 100, 88],
};
const pouch: Pack = {
  words: /coffee|caf[eé]|kaffee|espresso|roast|blend|bean|decaf|\bteas?\b|thé|\btee\b|granola|salt|treat|seed|قهوة|شاي/i,
  body: "M-76 0Q-90-4-86-24L-74-214-82-252H82L74-214 86-24Q90-4 76 0Q0 8-76 0",
  folds: "M-80-240H80M-77-228H77M-74-214-62-30-82-4M74-214 62-30 82-4",
  label: [104, 124, 108],
};
const jar: Pack = {
  words: /honey|miel|honig|عسل|jam|confiture|marmel|chutney|preserve|sauce|butter|spice|\bjars?\b/i,
  body: "M-56 0q-22 0-22-22V-128q0-22 18-30v-10H60v10q18 8 18 30V-22q0 22-22 22Z",
  fill: amber,
  trim: "M-66-166v-24q0-6 6-6H60q6 0 6 6v24Z",
  label: [116, 88, 74],
};
const dropper: Pack = {
  words: /serum|sérum|\boil\b|huile|öl|aceite|tincture|elixir|drops|diffuser/i,
  body: "M-40 0q-12 0-12-12V-126q0-28 32-32H20q32 4 32 32V-12q0 12-12 12Z",
  fill: mix(amber, 70, dark),
  trim: "M-24-157v-40h10v-46a14 14 0 0 1 28 0v46h10v40Z",
  label: [84, 92, 68],
};
const tube: Pack = {
  words: /cream|cr[eè]me|crema|lotion|balm|cleanser|mask|scrub|\bspf|paste/i,
  body: "M-40-40-64-252H64L40-40Z",
  trim: "M-38 0q-4 0-4-4V-40H42V-4q0 4-4 4Z",
  folds: "M-63-244H63M-62-238H62",
  label: [72, 108, 150],
};
const bottle: Pack = {
  words: /wine|\bvin|wein|cider|beer|bière|bier|\bale\b|juice|\bjus\b|syrup|vinegar|tonic|kombucha|bottle|shampoo/i,
  body: "M-36 0q-8 0-8-8V-140C-44-176-15-176-15-206V-230H15V-206C15-176 44-176 44-140V-8q0 8-8 8Z",
  fill: mix(primary, 40, dark),
  trim: "M-16-216v-44q0-4 4-4h24q4 0 4 4v44Z",
  label: [76, 92, 76],
};
const bar: Pack = {
  words: /soap|savon|seife|jabón|صابون|\bbars?\b|chocola|schoko/i,
  body: "M-98 0q-18 0-18-18V-124q0-18 18-18H98q18 0 18 18V-18q0 18-18 18Z",
  folds: "M-104-30V-116q0-14 14-14M104-112V-26q0 14-14 14",
  label: [112, 142, 71],
};
const book: Pack = {
  words: /book|livre|buch|libro|كتاب|journal|diary|planner|zine|cards?\b|carnet|print|poster/i,
  body: "M-88 0V-240H80q8 0 8 8V-8q0 8-8 8Z",
  trim: "M52-240h14V0H52Z",
  folds: "M-74-240V0",
  label: [88, 104, 146],
};
const tin: Pack = {
  words: /\btins?\b|caddy|\bcans?\b|matcha|powder|cocoa|biscuit|boîte/i,
  body: "M-72-4V-176H72V-4Q0 10-72-4",
  trim: "M-75-170v-36Q0-214 75-206v36Q0-162-75-170",
  label: [100, 108, 84],
};
const carton: Pack = {
  words: /\bbox|\bkit\b|\bset\b|gift|cadeau|coffret|geschenk|regalo|bundle|subscription/i,
  body: "M-100 0V-150H100V0Z",
  trim: "M-106-146v-38H106v38ZM0-184C-70-250-84-176 0-184 84-176 70-250 0-184",
  label: [112, 92, 72],
};
const bag: Pack = {
  words: /\bbags?\b|tote|\bsac|tasche|bolsa/i,
  body: "M-92 0-84-196H-46C-50-280 50-280 46-196H84L92 0ZM-38-196H38C42-268-42-268-38-196",
  folds: "M-84-182H84M72-196 76-18 92 0",
  label: [96, 100, 92],
};
const packs = [carton, candle, bar, dropper, tube, tin, pouch, jar, bottle, book, bag];
/** Wrapping that could hold anything, for a thing that has no drawing. */
const plainPacks = [carton, bag, tin];

// Each fits a circle of radius 24, around the origin.
const emblems = [
  "M-22 10a22 22 0 0 1 44 0zM-22 15h44v3h-44z",
  "M0 22C-22 8-18-12 0-24 18-12 22 8 0 22",
  "M0-24Q3-3 24 0 3 3 0 24-3 3-24 0-3-3 0-24",
  "M-18 22V-4a18 18 0 0 1 36 0V22H8V-4a8 8 0 0 0-16 0V22Z",
  "M6-21a22 22 0 1 0 15 28A17 17 0 0 1 6-21",
  "M-24 18-6-16 4 2 10-6 24 18Z",
];

const colourways = [
  { pack: primary, mark: primary, wall: mix(accent, 34, paper) },
  { pack: accent, mark: dark, wall: mix(primary, 16, paper) },
  { pack: mix(dark, 84, primary), mark: primary, wall: mix(accent, 52, paper) },
  { pack: mix(primary, 42, light), mark: primary, wall: mix(primary, 78, dark) },
  { pack: mix("#c9a27e", 86, light), mark: dark, wall: mix(primary, 30, paper) },
];
type Colourway = (typeof colourways)[number];

function Packed({ pack, colours, emblem }: { pack: Pack; colours: Colourway; emblem: string }) {
  const id = useId();
  const [width, height, middle] = pack.label;
  return (
    <g fillRule="evenodd">
      <linearGradient id={id}>
        <stop stopColor="#000" stopOpacity={0.1} />
        <stop offset={0.16} stopColor="#fff" stopOpacity={0.2} />
        <stop offset={0.42} stopColor="#888" stopOpacity={0} />
        <stop offset={1} stopColor="#000" stopOpacity={0.26} />
      </linearGradient>
      <path d={pack.body} transform="matrix(1 0 -.14 .9 12 0)" opacity={0.12} />
      <path d={pack.body} fill={pack.fill ?? colours.pack} />
      <path d={pack.folds} fill="none" stroke="#000" strokeWidth={1.5} opacity={0.16} />
      <Place x={0} y={-middle}>
        <rect x={-width / 2} y={-height / 2} width={width} height={height} rx={2} fill={light} />
        <Place x={0} y={-14} scale={0.9}>
          <path d={emblem} fill={colours.mark} />
        </Place>
        <path d="M-24 21h48M-14 30h28" stroke={dark} strokeWidth={2.5} strokeLinecap="round" opacity={0.7} />
      </Place>
      <path d={pack.body} fill={`url(#${id})`} />
      <path d={pack.trim} fill={mix(dark, 86, colours.pack)} />
      <path d={pack.trim} fill={`url(#${id})`} />
      <path d={pack.flame} fill="#ffc94d" stroke="#ffe9a8" strokeWidth={14} strokeOpacity={0.3} strokeLinejoin="round" />
    </g>
  );
}

/** A block whose top is at the origin. */
function Plinth({ width, fill }: { width: number; fill: string }) {
  return (
    <>
      <path d={`M${-width / 2} 14l14-28h${width - 28}l14 28z`} fill={mix(fill, 50, light)} />
      <rect x={-width / 2} y={14} width={width} height={1500} fill={fill} />
    </>
  );
}

export function Still({ seed, subject }: StillProps) {
  const random = randomFrom(seed);
  const colours = random.pick(colourways);
  return (
    <Portrait>
      <Wall fill={colours.wall} />
      <path d="M44 2000V220a156 156 0 0 1 312 0V2000Z" fill={light} opacity={0.22} />
      <Place x={200} y={398}>
        <Plinth width={290} fill={mix(colours.wall, 45, light)} />
        <Packed pack={named(subject, packs) ?? random.pick(plainPacks)} colours={colours} emblem={random.pick(emblems)} />
      </Place>
    </Portrait>
  );
}

export function Scene({ seed }: SceneProps) {
  const random = randomFrom(seed);
  const wall = mix(accent, 40, paper);
  const group: [pack: Pack, x: number, y: number, scale: number][] = [
    [tin, 130, 650, 0.9],
    [carton, 1070, 600, 0.9],
    [bag, 600, 520, 1.3],
    [carton, 400, 660, 0.84],
    [tin, 800, 690, 0.9],
  ];
  return (
    <Panorama>
      <Wall fill={wall} />
      <circle cx={600} cy={380} r={300} fill={light} opacity={0.4} />
      {[-1, 1].map((side) => (
        <Place key={side} x={600 + side * 250} y={680} turn={side * 14} scale={1.8}>
          <Sprig fill={mix(primary, 50, wall)} />
        </Place>
      ))}
      {group.map(([pack, x, y, scale], index) => (
        <Place key={x} x={x} y={y} scale={scale}>
          <Plinth width={256} fill={pack === bag ? mix(accent, 80, paper) : mix(primary, 22, light)} />
          <Packed pack={pack} colours={colourways[(index + 3) % colourways.length]!} emblem={random.pick(emblems)} />
        </Place>
      ))}
    </Panorama>
  );
}

/** Wrapping paper. */
export function Pattern({ seed }: SceneProps) {
  const random = randomFrom(seed);
  return (
    <Panorama>
      <Wall fill={primary} />
      {times(54, (cell) => (
        <Place
          key={cell}
          x={(cell % 9) * 150 + (Math.floor(cell / 9) % 2) * 75}
          y={Math.floor(cell / 9) * 140 + 50}
          scale={1.5}
        >
          <path d={random.pick(emblems)} fill={random.pick([accent, light, mix(primary, 60, light)])} />
        </Place>
      ))}
    </Panorama>
  );
}

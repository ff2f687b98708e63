import { Panorama, Place, Portrait, Wall, accent, dark, light, mix, named, primary, randomFrom, times } from "./kit";
import type { Point, SceneProps, StillProps } from "./kit";

interface Garment {
  words: RegExp;
  /** About 320 across, around the origin. */
  outline: string;
  seams: string;
  /** Openings and folds. */
  shade: string;
  print: [at: Point, scale: number];
}

const sleeves =
  "L-104-104Q-128-94-136-56L-166 104-160 128-128 130-120 108-96-8-98 122-92 146H92L98 122 96-8 120 108 128 130 160 128 166 104 136-56Q128-94 104-104";
const ribbing = "M-98 122H98M-166 104-120 108M166 104 120 108M-96-8-108-100M96-8 108-100";

const hoodie: Garment = {
  words: /hood|capuche|sudadera/i,
  outline: `M-56-122${sleeves}L56-122C72-196-72-196-56-122Z`,
  seams: `${ribbing}M-56-122Q-40-86 0-84 40-86 56-122M-14-86v52M14-86v44M-46 56h92l22 54H-68z`,
  shade: "M0-90C-56-124-34-162 0-162S56-124 0-90",
  print: [[0, 6], 0.72],
};
const jacket: Garment = {
  words: /jacket|coat|shell|bomber|veste|jacke|outer/i,
  outline: `M-40-126${sleeves}L40-126 34-152H-34Z`,
  seams: `${ribbing}M-3-118V146M3-118V146M-40-126 0-104 40-126M-98-30H98M-76 44h50v54h-50zM26 44h50v54H26zM-76 60h50M26 60h50`,
  shade: "M-30-150H30L0-112Z",
  print: [[52, -66], 0.36],
};
const crew: Garment = {
  words: /crew|sweat|knit|jumper|pull|long.?sleeve/i,
  outline: `M-40-126${sleeves}L40-126Q0-116-40-126Z`,
  seams: `${ribbing}M-48-123C-36-80 36-80 48-123`,
  shade: "M-38-125Q0-116 38-125C26-94-26-94-38-125",
  print: [[0, -4], 1],
};
const tee: Garment = {
  words: /\btees?\b|shirt|\btops?\b|camiseta/i,
  outline: "M-40-140-112-116-170-24-116 6-98-24-102 146Q0 154 102 146L98-24 116 6 170-24 112-116 40-140Q0-130-40-140Z",
  seams: "M-49-137C-36-92 36-92 49-137M-98-24-112-116M98-24 112-116M-163-35-110-5M163-35 110-5M-101 134Q0 142 101 134",
  shade: "M-38-139Q0-130 38-139C26-106-26-106-38-139M-98-24q16 60 2 130zM98-24q-18 40-2 90z",
  print: [[0, -8], 1.1],
};
const trousers: Garment = {
  words: /pant|trouser|cargo|jean|jogger|short|bottom|hose/i,
  outline: "M-70-176H70L92-60 108 176H22L0-56-22 176H-108L-92-60Z",
  seams:
    "M-73-156H73M0-156v100M16-156v56q0 14-16 16M-44-156q-4 40-40 46M44-156q4 40 40 46M-94-30h46v70h-50M94-30H48v70h50M-95-12h47M95-12H48M-107 162h86M107 162H21",
  shade: "M0-56-22 176h-12zM0-56 22 176h18z",
  print: [[72, 14], 0.26],
};
const beanie: Garment = {
  words: /beanie|bonnet|mütze/i,
  outline: "M-104 20C-112-160 112-160 104 20l10 4v84Q0 124-114 108V24Z",
  seams:
    "M-104 20Q0 6 104 20M0-114V12M-20-112Q-60-70-56 14M20-112Q60-70 56 14M-92 24v86M-70 22v90M-48 20v94M48 20v94M70 22v90M92 24v86",
  shade: "M-104 20Q0 6 104 20V8Q0-4-104 8Z",
  print: [[0, 64], 0.56],
};
const cap: Garment = {
  words: /\bcaps?\b|\bhats?\b|casquette|gorra|head|accessor/i,
  outline: "M-112 30C-122-142 122-142 112 30Q146 76 136 104 0 52-136 104-146 76-112 30Z",
  seams:
    "M-112 30Q0-2 112 30M-8-99Q-78-70-76 21M8-99Q78-70 76 21M-10-100q10-14 20 0M-122 78Q0 32 122 78M-116 60Q0 18 116 60",
  shade: "M-136 104Q0 52 136 104 0 84-136 104",
  print: [[0, -34], 0.66],
};
const tote: Garment = {
  words: /tote|bag|\bsac|tasche|bolsa/i,
  outline: "M-112-60H-58C-66-216 66-216 58-60H112L120 166H-120ZM-42-60H42C48-194-48-194-42-60Z",
  seams: "M-112-42H112M-58-60v44h16v-44M58-60v44H42v-44",
  shade: "M112-60 120 166H96Z",
  print: [[0, 66], 1.15],
};
const garments = [hoodie, jacket, crew, tee, trousers, beanie, cap, tote];

const coal = mix(dark, 88, light);
const concrete = mix(light, 76, dark);

interface Colourway {
  words: RegExp;
  cloth: string;
  ink: string;
  ground: string;
}

const black: Colourway = { words: /black|coal|night|noir|schwarz|negr/i, cloth: coal, ink: primary, ground: concrete };
const white: Colourway = { words: /white|bone|chalk|ecru|blanc|weiß/i, cloth: light, ink: dark, ground: accent };
const loud: Colourway = { words: /volt|acid|neon|bright/i, cloth: primary, ink: dark, ground: mix(dark, 80, light) };
const colourways = [
  black,
  white,
  loud,
  { ...black, ink: light, ground: primary },
  { ...loud, cloth: accent, ground: light },
];

const prints = [
  "M-50 0a50 50 0 1 0 100 0A50 50 0 1 0-50 0H50M0-50V50C-38 30-38-30 0-50 38-30 38 30 0 50M-42-27Q0-14 42-27M-42 27Q0 14 42 27",
  "M0-54Q4-4 54 0 4 4 0 54-4 4-54 0-4-4 0-54ZM-56 22C-70-4 44-46 56-22S-44 46-56 22",
  "M-56 0Q0-56 56 0 0 56-56 0ZM-20 0a20 20 0 1 0 40 0 20 20 0 1 0-40 0M-4 0h8M0-40v-14M-30-33l-7-12M30-33l7-12M0 40v14M-30 33l-7 12M30 33l7 12",
  "M-48-48h96v96h-96zM10-36-22 6H0L-10 36 22-6H0Z",
];

function Piece({ garment, colours, print }: { garment: Garment; colours: Colourway; print: string }) {
  const [[x, y], scale] = garment.print;
  return (
    <g strokeLinejoin="round" strokeLinecap="round" fillRule="evenodd">
      <path d={garment.outline} transform="translate(9 10)" opacity={0.22} />
      <path d={garment.outline} fill={colours.cloth} stroke={dark} strokeWidth={3} />
      <path d={garment.shade} opacity={0.3} />
      <path
        d={garment.seams}
        fill="none"
        stroke={mix(colours.cloth, 52, colours.cloth === coal ? light : dark)}
        strokeWidth={2}
      />
      <Place x={x} y={y} scale={scale}>
        <path d={print} fill="none" stroke={colours.ink} strokeWidth={4.5} />
      </Place>
    </g>
  );
}

const grid = times(49, (line) => `M${line * 50 - 600}-600V1400M-600 ${line * 50 - 600}H1800`).join("");

export function Still({ seed, subject }: StillProps) {
  const random = randomFrom(seed);
  const colours = named(subject, colourways) ?? random.pick(colourways);
  return (
    <Portrait>
      <Wall fill={colours.ground} />
      <path d={grid} stroke="#000" opacity={0.08} />
      <Place x={198} y={256} scale={1.02}>
        <Piece
          garment={named(subject, garments) ?? random.pick(garments)}
          colours={colours}
          print={random.pick(prints)}
        />
      </Place>
    </Portrait>
  );
}

export function Scene({ seed }: SceneProps) {
  const random = randomFrom(seed);
  const flatLay: [garment: Garment, colours: Colourway, x: number, turn: number, scale: number][] = [
    [tee, white, 215, -11, 1.12],
    [tote, { ...loud, cloth: accent }, 985, 10, 1.08],
    [hoodie, black, 600, -3, 1.5],
  ];
  return (
    <Panorama>
      <Wall fill={primary} />
      <path d={grid} stroke="#000" opacity={0.12} />
      <Place x={600} y={400} scale={8.4} turn={18}>
        <path d={prints[0]} fill="none" stroke={dark} strokeWidth={0.3} />
      </Place>
      {flatLay.map(([garment, colours, x, turn, scale]) => (
        <Place key={x} x={x} y={418} turn={turn} scale={scale}>
          <Piece garment={garment} colours={colours} print={random.pick(prints)} />
        </Place>
      ))}
    </Panorama>
  );
}

/** A sheet of stickers. */
export function Pattern({ seed }: SceneProps) {
  const random = randomFrom(seed);
  return (
    <Panorama>
      {times(24, (cell) => {
        const ground = random.pick([primary, accent, light, coal, coal]);
        return (
          <Place key={cell} x={(cell % 6) * 200 + 100} y={Math.floor(cell / 6) * 200 + 100} scale={1.25}>
            <rect x={-80} y={-80} width={160} height={160} fill={ground} stroke={dark} strokeWidth={2} />
            <path
              d={random.pick(prints)}
              fill="none"
              stroke={ground === coal ? light : dark}
              strokeWidth={4}
              strokeLinejoin="round"
            />
          </Place>
        );
      })}
    </Panorama>
  );
}

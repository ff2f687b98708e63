import { useId, type ReactNode } from "react";
import {
  Panorama,
  Place,
  Portrait,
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

const gold = "#c9a24e";
const silver = "#b4b9c0";

interface Making {
  metal: string;
  stone: string;
}

/** Polished wire: a shadow, the metal, and a glint along it. */
function Wire({ d, width, metal, links }: { d: string; width: number; metal: string; links?: boolean }) {
  return (
    <g fill="none" strokeLinecap="round" strokeDasharray={links ? `${width / 2} ${width}` : undefined}>
      <path d={d} transform="translate(5 8)" stroke="#000" strokeWidth={width} opacity={0.14} />
      <path d={d} stroke={mix(metal, 72, "#000")} strokeWidth={width} />
      <path d={d} transform={`translate(${-width / 12} ${-width / 12})`} stroke={metal} strokeWidth={width * 0.72} />
      <path d={d} transform={`translate(${-width / 6} ${-width / 6})`} stroke="#fff" strokeWidth={width / 7} opacity={0.7} />
    </g>
  );
}

function Stone({ metal, stone }: Making) {
  const outline = "M-14-34H14L30-16V16L14 34H-14L-30 16V-16Z";
  return (
    <g strokeLinejoin="round">
      <path d={outline} transform="translate(5 8)" stroke="#000" strokeWidth={6} opacity={0.14} />
      <path d={outline} fill={stone} stroke={metal} strokeWidth={6} />
      <path d="M-14-34H14L7-18H-7ZM-30-16-16-9V9L-30 16ZM-7-18H7L-16 9V-9Z" fill="#fff" opacity={0.34} />
      <path d="M30-16V16L16 9V-9ZM14 34H-14L-7 18H7Z" opacity={0.26} />
      <path d="M-7-18H7L16-9V9L7 18H-7L-16 9V-9Z" fill="none" stroke="#fff" opacity={0.5} />
    </g>
  );
}

const circle = (radius: number) => `M${-radius} 0a${radius} ${radius} 0 1 0 ${radius * 2} 0a${radius} ${radius} 0 1 0 ${-radius * 2} 0`;

// Each is about 240 across, around the origin.
function Ring(making: Making) {
  return (
    <Place x={0} y={24} turn={14}>
      <Wire d={circle(76)} width={15} metal={making.metal} />
      <Place x={0} y={-98} turn={90} scale={1.15}>
        <Stone {...making} />
      </Place>
    </Place>
  );
}

function Necklace(making: Making) {
  return (
    <>
      <Wire d="M-150-900C-170-200-90-30 0 36 90-30 170-200 150-900" width={6} metal={making.metal} links />
      <Wire d="M0 36v18" width={8} metal={making.metal} />
      <Place x={0} y={92} scale={1.1}>
        <Stone {...making} />
      </Place>
    </>
  );
}

function Earrings(making: Making) {
  return [-62, 62].map((x) => (
    <Place key={x} x={x} y={x / 5}>
      <Wire d="M-34-52C-46-130 14-130 0-60V-16" width={4} metal={making.metal} />
      <Wire d="M0-16C-62 50-40 104 0 104S62 50 0-16" width={6} metal={making.metal} />
      <Place x={0} y={60} scale={0.62}>
        <Stone {...making} />
      </Place>
    </Place>
  ));
}

function Hoops({ metal }: Making) {
  return [-1, 1].map((side) => (
    <Place key={side} x={side * 62} y={side * 44} turn={side * 20}>
      <Wire d="M-20-58H20" width={3} metal={metal} />
      <Wire d="M-20-58a62 62 0 1 0 40 0" width={16} metal={metal} />
    </Place>
  ));
}

function Bracelet({ metal, stone }: Making) {
  return (
    <>
      <Wire d={circle(112)} width={22} metal={stone} links />
      <Place x={0} y={0} turn={-30}>
        <Wire d="M-26-72a78 78 0 1 0 52 0" width={10} metal={metal} />
      </Place>
    </>
  );
}

function Watch({ metal }: Making) {
  return (
    <>
      <rect x={-36} y={-900} width={72} height={1800} fill={mix(dark, 70, "#7a4226")} />
      <Wire d="M80 0h12" width={14} metal={metal} />
      <circle r={76} fill={light} />
      <Wire d={circle(76)} width={11} metal={metal} />
      <circle r={60} fill="none" stroke={dark} strokeWidth={9} pathLength={120} strokeDasharray=".6 9.4" />
      <path d="M-30-22 0 0 44-30" fill="none" stroke={dark} strokeWidth={3} strokeLinecap="round" />
    </>
  );
}

const pieces = [
  { words: /hoop|créole|creole|huggie/i, Piece: Hoops },
  { words: /earring|stud|boucle|ohrring|pendiente|قرط|أقراط/i, Piece: Earrings },
  { words: /neck|pendant|chain|locket|collier|kette|collar|قلادة|عقد/i, Piece: Necklace },
  { words: /bracelet|bangle|cuff|anklet|armband|pulsera|سوار/i, Piece: Bracelet },
  { words: /ring|band|bague|anillo|خاتم/i, Piece: Ring },
];
const watches = [{ words: /watch|montre|\buhr|reloj|ساعة/i, Piece: Watch }];

const stones = [primary, accent, mix(primary, 40, light)];
const cloths = [mix(accent, 26, paper), mix(primary, 14, paper), mix(primary, 62, dark), mix(accent, 46, paper)];

/** Folded cloth, with a dish of `radius` on it at the origin. */
function Tray({ cloth, radius, children }: { cloth: string; radius: number; children: ReactNode }) {
  const id = useId();
  return (
    <>
      <linearGradient id={id} x1={0} y1={0} x2={260} y2={150} gradientUnits="userSpaceOnUse" spreadMethod="reflect">
        <stop stopColor={mix(cloth, 92, "#fff")} />
        <stop offset={1} stopColor={mix(cloth, 94, "#000")} />
      </linearGradient>
      <Wall fill={`url(#${id})`} />
      <circle cx={7} cy={11} r={radius} opacity={0.1} />
      <circle r={radius} fill={mix(cloth, 78, "#fff")} />
      {children}
    </>
  );
}

export function Still({ seed, subject }: StillProps) {
  const random = randomFrom(seed);
  const { Piece } = named(subject, [...watches, ...pieces]) ?? random.pick(pieces);
  return (
    <Portrait>
      <Place x={200} y={250}>
        <Tray cloth={random.pick(cloths)} radius={168}>
          <Piece metal={/silver|argent|silber|plata|فض/i.test(subject) ? silver : gold} stone={random.pick(stones)} />
        </Tray>
      </Place>
    </Portrait>
  );
}

export function Scene({ seed }: SceneProps) {
  const random = randomFrom(seed);
  const flatLay = [
    { Piece: Bracelet, x: -470, y: -130, scale: 0.9 },
    { Piece: Hoops, x: 470, y: -110, scale: 0.8 },
    { Piece: Necklace, x: 0, y: -70, scale: 1.2 },
    { Piece: Ring, x: -160, y: 140, scale: 0.62 },
    { Piece: Earrings, x: 165, y: 130, scale: 0.66 },
  ];
  return (
    <Panorama>
      <Place x={600} y={400}>
        <Tray cloth={mix(primary, 62, dark)} radius={320}>
          {flatLay.map(({ Piece, ...place }) => (
            <Place key={place.x} {...place}>
              <Piece metal={gold} stone={random.pick(stones)} />
            </Place>
          ))}
        </Tray>
      </Place>
    </Panorama>
  );
}

/** Loose stones. */
export function Pattern({ seed }: SceneProps) {
  const random = randomFrom(seed);
  return (
    <Panorama>
      <Wall fill={mix(accent, 26, paper)} />
      {times(24, (cell) => (
        <Place
          key={cell}
          x={(cell % 6) * 200 + random.between(60, 140)}
          y={Math.floor(cell / 6) * 200 + random.between(60, 140)}
          turn={random.between(0, 180)}
          scale={random.between(7, 14) / 10}
        >
          <Stone metal={gold} stone={random.pick(stones)} />
        </Place>
      ))}
    </Panorama>
  );
}

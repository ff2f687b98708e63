import { useId } from "react";
import {
  Panorama,
  Place,
  Portrait,
  Wall,
  accent,
  dots,
  light,
  mix,
  named,
  paper,
  primary,
  randomFrom,
  times,
} from "./kit";
import type { SceneProps, StillProps } from "./kit";

// Food keeps its own colours; the linen and the shopfront take the site's.
const crust = "#c8792f";
const golden = "#e5a548";
const crumb = "#f9e3b4";
const cocoa = "#4a2616";
const berry = "#c22f3e";

// Each is about 260 across, around the origin.
function Baguette() {
  return (
    <g transform="rotate(-52)">
      <path
        d="M-176 0C-176-26-140-31-100-31H100C140-31 176-26 176 0S140 31 100 31H-100C-140 31-176 26-176 0"
        fill={golden}
      />
      <path d="M-172 9Q0 24 172 9C160 28 130 29 100 29H-100C-130 29-160 28-172 9" fill={crust} stroke="none" />
      <path
        d={times(5, (cut) => `M${cut * 58 - 146} 6q22-32 62-24-22 28-62 24`).join("")}
        fill={crumb}
        strokeWidth={2}
      />
    </g>
  );
}

function Loaf() {
  return (
    <>
      <path d="M-128 36C-132-120 132-120 128 36 126 92-126 92-128 36" fill={crust} />
      <path d="M-112 8C-96-102 96-102 112 8 60 46-60 46-112 8" fill={golden} stroke="none" />
      <path
        d="M-88 6Q-72-50-22-64-42-22-88 6M-42 26Q-22-46 34-62 10-8-42 26M18 28Q32-26 76-42 64 4 18 28"
        fill={crumb}
        strokeWidth={2}
      />
      <path d={dots(randomFrom("flour"), 46, [-92, -34], [96, 56])} stroke={crumb} strokeWidth={2.6} />
    </>
  );
}

function Croissant() {
  const half = (
    <>
      <path d="M96 6C134 16 142 62 116 88 104 92 98 70 72 52Z" fill={crust} />
      <path d="M62-44C104-44 130-6 122 26 108 50 78 60 54 46Z" fill={golden} />
      <path d="M26-66C66-76 98-52 96-28 88 10 66 40 46 48 34 48 26 42 20 36Z" fill={crust} />
      <path d="M56-52Q58-10 40 26M104-8Q92 22 72 38" fill="none" stroke={crumb} strokeWidth={2} />
    </>
  );
  return (
    <g transform="rotate(-12)">
      {half}
      <g transform="scale(-1 1)">{half}</g>
      <path d="M-46-62C-30-86 30-86 46-62 48-20 34 24 20 42Q0 52-20 42C-34 24-48-20-46-62" fill={golden} />
      <path d="M-24-58Q-24-10-10 26M0-64V20M24-58Q24-10 10 26" fill="none" stroke={crumb} strokeWidth={2} />
    </g>
  );
}

function ChocolateRoll() {
  return (
    <g transform="rotate(-8)">
      <path d="M-118 30C-124-50-90-72 0-72S124-50 118 30C116 76-116 76-118 30" fill={crust} />
      <path
        d="M-78-52Q-92-24-90 0M-40-60Q-48-34-48-14M0-62v44M40-60Q48-34 48-14M78-52Q92-24 90 0"
        fill="none"
        stroke={golden}
        strokeWidth={7}
      />
      <path d="M-112 32C-108-22 108-22 112 32 108 74-108 74-112 32" fill={crumb} />
      <path d="M-94 32C-88-6 88-6 94 32 86 60-50 60-72 40" fill="none" stroke={crust} strokeWidth={2} />
      <path d="M-54 26h22M32 26h22" strokeWidth={19} />
    </g>
  );
}

function Tart({ fruit = berry }: { fruit?: string }) {
  const ring = (count: number, radius: number) =>
    times(count, (piece) => (
      <g key={piece} transform={`rotate(${(piece * 360) / count}) translate(0 ${-radius})`}>
        <path d="M0-23C26-2 18 17 0 17S-26-2 0-23" fill={fruit} strokeWidth={2} />
        <path d="M-5 2h.1M5 5h.1M1-7h.1" stroke={crumb} />
      </g>
    ));
  return (
    <>
      <circle r={112} fill="none" strokeWidth={27} strokeDasharray="0 23.457" />
      <circle r={112} fill={golden} stroke={golden} strokeWidth={21} strokeDasharray="0 23.457" />
      <circle r={99} fill={crumb} strokeWidth={2} />
      {ring(11, 70)}
      {ring(5, 30)}
      <path d="M0 2Q-2-24 22-26 24-2 0 2" fill="#5d7f3f" strokeWidth={2} />
    </>
  );
}

function Brioche() {
  return (
    <>
      <path d="M-46-58C-56-128 56-128 46-58Z" fill={golden} />
      <path d="M-106 14C-134-50-70-76-40-66Q0-46 40-66C70-76 134-50 106 14Z" fill={crust} />
      <path d="M-106 14q18-14 35 0 18-14 36 0 17-14 35 0 18-14 35 0 18-14 36 0 17-14 35 0L72 100H-72Z" fill={golden} />
      <path d="M-71 14-48 100M-35 14-24 100M0 14v86M35 14 24 100M71 14 48 100" strokeWidth={2} />
      <path d={dots(randomFrom("sugar"), 20, [-88, -48], [88, -4])} stroke={crumb} strokeWidth={6} />
    </>
  );
}

function Macarons() {
  return ["#a9bd7e", "#f2cf73", "#e596a0"].map((shell, level) => (
    <Place key={shell} x={level === 1 ? 10 : -4} y={76 - level * 76} turn={level === 1 ? 3 : -3}>
      <rect x={-70} y={-9} width={140} height={18} rx={9} fill={crumb} />
      <path
        d="M-72-7q-10-5-2-11C-66-46 66-46 74-18q8 6-2 11zM-72 7q-10 5-2 11C-66 44 66 44 74 18q8-6-2-11z"
        fill={shell}
      />
      <path d="M-70-17H70M-70 17H70" strokeWidth={1.5} strokeDasharray="3 6" />
    </Place>
  ));
}

function Cake() {
  return (
    <>
      <path d="M-112 4 112-24V70L-112 94Z" fill={crumb} />
      <path d="M-110 35 110 8M-110 66 110 41" strokeWidth={13} strokeLinecap="butt" />
      <path d="M-112 4 46-74Q100-62 112-24Z" fill="#7a4226" />
      <circle cx={42} cy={-56} r={19} fill={berry} />
      <path d="M44-72q2-22 20-30" fill="none" />
    </>
  );
}

function Coffee() {
  return (
    <>
      <path d="M-112 76H112Q90 100 0 100T-112 76M74-14C136-26 130 50 56 46l8-16C108 30 112-6 74 2Z" fill={light} />
      <path d="M-82-32C-84 110 84 110 82-32Z" fill={primary} />
      <ellipse cy={-32} rx={82} ry={16} fill={crust} />
      <path d="M-28-62c-18-20 16-30 0-52M4-66c-18-20 16-30 0-52M36-62c-18-20 16-30 0-52" fill="none" />
    </>
  );
}

const bakes = [
  { words: /baguette|tradition|ficelle|flûte/i, drawing: <Baguette /> },
  { words: /pain au choc|chocolatine|danish|roll/i, drawing: <ChocolateRoll /> },
  { words: /croissant|viennois|pastr|cornetto/i, drawing: <Croissant /> },
  { words: /citron|lemon|apple|pomme|abricot|apricot|quiche/i, drawing: <Tart fruit="#f2c744" /> },
  { words: /tart|\bpie|pâtiss|galette/i, drawing: <Tart /> },
  { words: /brioche|\bbun|muffin|cupcake|chou/i, drawing: <Brioche /> },
  { words: /macaron|cookie|biscuit|sweet|douceur/i, drawing: <Macarons /> },
  { words: /cake|gâteau|torte|kuchen|flan|brownie|chocola/i, drawing: <Cake /> },
  { words: /coffee|café|kaffee|latte|espresso|\btea\b|thé/i, drawing: <Coffee /> },
  { words: /bread|loaf|dough|pain|miche|levain|brot|\bpan\b/i, drawing: <Loaf /> },
];

const inked = { stroke: cocoa, strokeWidth: 3, strokeLinejoin: "round", strokeLinecap: "round" } as const;

/** Gingham, or ticking stripes. */
function Linen({ colour, checked }: { colour: string; checked: boolean }) {
  const id = useId();
  return (
    <>
      <pattern id={id} width={56} height={56} x={18} patternUnits="userSpaceOnUse">
        <rect width={56} height={56} fill={mix(colour, 10, light)} />
        <rect width={28} height={56} fill={colour} opacity={0.34} />
        {checked && <rect width={56} height={28} fill={colour} opacity={0.34} />}
      </pattern>
      <Wall fill={`url(#${id})`} />
    </>
  );
}

export function Still({ seed, subject }: StillProps) {
  const random = randomFrom(seed);
  const colour = random.pick([primary, accent]);
  return (
    <Portrait>
      <Linen colour={colour} checked={random.pick([true, false])} />
      <circle cx={205} cy={258} r={170} fill={cocoa} opacity={0.14} />
      <circle cx={200} cy={250} r={170} fill={light} />
      <circle cx={200} cy={250} r={158} fill="none" stroke={primary} strokeWidth={2.5} />
      <Place x={200} y={250}>
        <g {...inked}>{(named(subject, bakes) ?? random.pick(bakes)).drawing}</g>
      </Place>
    </Portrait>
  );
}

/** A shop window under its awning. */
export function Scene({ seed }: SceneProps) {
  const upper = [
    <Macarons key={0} />,
    <Brioche key={1} />,
    <Croissant key={2} />,
    <Cake key={3} />,
    <ChocolateRoll key={4} />,
  ];
  const shift = randomFrom(seed).between(0, 1) * 2;
  return (
    <Panorama>
      <Wall fill={primary} />
      <g {...inked}>
        <rect x={50} y={120} width={1100} height={560} fill={mix(golden, 16, paper)} />
        {upper.map((_, slot) => (
          <Place key={slot} x={180 + slot * 210} y={362} scale={0.68}>
            {upper[(slot + shift) % upper.length]}
          </Place>
        ))}
        {[170, 1030].map((x) => (
          <Place key={x} x={x} y={590} scale={0.72}>
            <Tart fruit={x < 600 ? berry : "#f2c744"} />
          </Place>
        ))}
        {[385, 815].map((x) => (
          <Place key={x} x={x} y={616} scale={0.8}>
            <Loaf />
          </Place>
        ))}
        <path d="M50 430H1150v14H50z" fill={light} />
        {[16, 60, 38].map((turn, loaf) => (
          <Place key={turn} x={[570, 628, 598][loaf]!} y={566} turn={turn - 76} scale={0.64}>
            <Baguette />
          </Place>
        ))}
        <path d="M522 590H678l-16 90H538z" fill={crumb} />
        <path
          d="M527 612H673M531 635H669M535 658H665M560 590l8 90M600 590v90M640 590l-8 90"
          stroke={crust}
          strokeWidth={2}
        />
        <path d="M30 680H1170v20H30z" fill={light} />
        <path
          d={times(4, (panel) => `M${70 + panel * 272} 728h244v120h-244z`).join("")}
          fill="none"
          stroke={light}
          opacity={0.4}
        />
        {times(15, (stripe) => (
          <path key={stripe} d={`M${stripe * 80} -5h80V200a40 40 0 0 1-80 0z`} fill={stripe % 2 ? accent : light} />
        ))}
        <path d="M0 176H1200" />
      </g>
    </Panorama>
  );
}

export function Pattern({ seed }: SceneProps) {
  const random = randomFrom(seed);
  const start = random.between(0, bakes.length);
  return (
    <Panorama>
      <Wall fill={mix(accent, 22, paper)} />
      <g {...inked}>
        {times(18, (cell) => (
          <Place
            key={cell}
            x={(cell % 6) * 230 + (Math.floor(cell / 6) % 2 ? -90 : 25)}
            y={Math.floor(cell / 6) * 250 + 150}
            scale={0.66}
            turn={random.between(-18, 18)}
          >
            {bakes[(start + cell * 3) % bakes.length]!.drawing}
          </Place>
        ))}
      </g>
    </Panorama>
  );
}

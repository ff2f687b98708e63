import {
  Panorama,
  Place,
  Portrait,
  Sprig,
  Wall,
  accent,
  curve,
  dark,
  light,
  mix,
  named,
  paper,
  primary,
  randomFrom,
  times,
} from "./kit";
import type { Point, Random, SceneProps, StillProps } from "./kit";

const deep = mix(primary, 78, dark);
const sage = mix(primary, 52, paper);
const blush = mix(accent, 48, paper);
const skies = [mix(accent, 24, paper), mix(primary, 17, paper), mix(accent, 38, paper)];

// Each stands on the origin, and is about 260 tall.
function Lotus() {
  const petals: [turn: number, fill: string][] = [
    [-76, sage],
    [76, sage],
    [-50, primary],
    [50, primary],
    [-25, deep],
    [25, deep],
    [0, light],
  ];
  return (
    <>
      <circle cy={-170} r={96} fill={accent} />
      {petals.map(([turn, fill]) => (
        <Place key={turn} x={0} y={-20} turn={turn}>
          <path d="M0 0C-50-44-40-112 0-160 40-112 50-44 0 0" fill={fill} />
        </Place>
      ))}
      <path d="M-110 0H110M-70 16H70M-30 32H30" stroke={deep} strokeWidth={2} strokeLinecap="round" />
    </>
  );
}

function Cairn() {
  const stones: [y: number, size: number, fill: string][] = [
    [-22, 1, deep],
    [-86, 0.78, light],
    [-136, 0.6, primary],
    [-173, 0.42, sage],
  ];
  return (
    <>
      <circle cy={-240} r={46} fill={accent} />
      {stones.map(([y, size, fill], level) => (
        <Place key={y} x={level % 2 ? 6 : -3} y={y} scale={size} turn={level % 2 ? 4 : -2}>
          <path d="M-112 6C-112-28-50-40 6-38S114-22 112 8 50 38-4 38-112 34-112 6" fill={fill} />
        </Place>
      ))}
    </>
  );
}

function Sunrise() {
  return (
    <>
      {times(15, (ray) => (
        <path
          key={ray}
          d={ray % 2 ? "M0-116v-34" : "M0-116v-58"}
          transform={`translate(0 -70) rotate(${ray * 12 - 84})`}
          stroke={deep}
          strokeWidth={2}
          strokeLinecap="round"
        />
      ))}
      <path d="M-98-70a98 98 0 0 1 196 0z" fill={accent} />
      {[130, 104, 74, 40].map((reach, ripple) => (
        <path
          key={reach}
          d={`M${-reach} ${ripple * 24 - 54}H${reach}`}
          stroke={ripple % 2 ? primary : deep}
          strokeWidth={11}
          strokeLinecap="round"
        />
      ))}
    </>
  );
}

function Moon() {
  return (
    <>
      <path d="M-112 20V-190a112 112 0 0 1 224 0V20Z" fill={deep} />
      <path d="M14-250a62 62 0 1 0 44 92A56 56 0 0 1 14-250" fill={light} />
      <path
        d="M-66-232h.1M62-226h.1M-74-130h.1M76-112h.1M-20-274h.1M10-98h.1"
        stroke={light}
        strokeWidth={4}
        strokeLinecap="round"
      />
      <path d="M-112-50Q-50-96 10-46T112-56V20H-112Z" fill={sage} />
      <path d="M-112-4Q0-50 112-10V20H-112Z" fill={accent} />
    </>
  );
}

function Seated() {
  const side =
    "M0-164C18-164 40-160 46-142L66-78 112-44 104-32 52-66 34-112 28-62C60-50 126-44 126-14 126 8 50 10-1 6V-164";
  return (
    <>
      <circle cy={-160} r={118} fill={accent} />
      <g fill={deep} stroke={deep} strokeWidth={4} strokeLinejoin="round">
        <path d={side} />
        <path d={side} transform="scale(-1 1)" />
        <path d="M-7-184H7v24H-7z" />
        <ellipse cy={-202} rx={21} ry={26} />
        <circle cy={-236} r={11} />
      </g>
    </>
  );
}

function Plant() {
  return (
    <>
      <circle cx={34} cy={-190} r={88} fill={light} />
      {[-34, 22, -8].map((turn, stem) => (
        <Place key={turn} x={0} y={-56} turn={turn} scale={stem === 2 ? 1 : 0.8}>
          <Sprig fill={[sage, primary, deep][stem]!} />
        </Place>
      ))}
      <path d="M-62-70H62C66-20 44 20 30 20H-30C-44 20-66-20-62-70" fill={accent} />
    </>
  );
}

const motifs = [
  { words: /moon|night|evening|yin|sleep|nidra|lune/i, drawing: <Moon /> },
  { words: /sun|morning|dawn|flow|vinyasa|soleil/i, drawing: <Sunrise /> },
  { words: /medit|breath|yoga|private|mind/i, drawing: <Seated /> },
  { words: /stone|balance|massage|hatha|foundation/i, drawing: <Cairn /> },
  { words: /lotus|flower|bloom|restor|fleur|facial/i, drawing: <Lotus /> },
  { words: /plant|leaf|herb|garden|tea\b|fern/i, drawing: <Plant /> },
];

export function Still({ seed, subject }: StillProps) {
  const random = randomFrom(seed);
  const sky = random.pick(skies);
  return (
    <Portrait>
      <Wall fill={sky} />
      <Place x={200} y={388}>
        {(named(subject, motifs) ?? random.pick(motifs)).drawing}
      </Place>
    </Portrait>
  );
}

function hill(random: Random, level: number): string {
  const crest = times(7, (step): Point => [step * 240 - 120, level + (step % 2 ? -1 : 1) * random.between(6, 56)]);
  return `M${curve(crest)}V800H-120Z`;
}

export function Scene({ seed }: SceneProps) {
  const random = randomFrom(seed);
  const sun = random.between(600, 760);
  return (
    <Panorama>
      <Wall fill={mix(accent, 22, paper)} />
      {[420, 320, 230].map((radius) => (
        <circle key={radius} cx={sun} cy={420} r={radius} fill={accent} opacity={0.1} />
      ))}
      <circle cx={sun} cy={420} r={150} fill={accent} />
      {[mix(primary, 28, blush), sage, mix(primary, 78, paper), deep].map((fill, layer) => (
        <path key={fill} d={hill(random, 490 + layer * 78)} fill={fill} />
      ))}
      {[
        [70, 4, 1.9],
        [150, 20, 1.3],
        [1060, -26, 1.4],
        [1140, -14, 2.1],
      ].map(([x = 0, turn, scale]) => (
        <Place key={x} x={x} y={820} turn={turn} scale={scale}>
          <Sprig fill={mix(primary, 45, dark)} />
        </Place>
      ))}
      <path
        d={`M${sun - 290} 260q14-14 26 2 12-16 26-6M${sun - 226} 220q10-10 19 1 9-11 19-4`}
        fill="none"
        stroke={deep}
        strokeWidth={2.5}
        strokeLinecap="round"
      />
    </Panorama>
  );
}

export function Pattern({ seed }: SceneProps) {
  const random = randomFrom(seed);
  return (
    <Panorama>
      <Wall fill={mix(primary, 14, paper)} />
      {times(18, (cell) => (
        <Place
          key={cell}
          x={(cell % 6) * 215 + random.between(20, 90)}
          y={Math.floor(cell / 6) * 290 + random.between(210, 300)}
          turn={random.between(-36, 26)}
          scale={1.1}
        >
          <Sprig fill={random.pick([sage, primary, blush, accent])} />
        </Place>
      ))}
    </Panorama>
  );
}

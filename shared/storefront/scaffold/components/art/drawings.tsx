import { Panorama, Place, Portrait, Wall, accent, dark, light, mix, paper, primary, randomFrom, times } from "./kit";
import type { SceneProps, StillProps } from "./kit";

// Each fills a tile of 100 by 100, around the origin.
const shapes = [
  "M-50-50A100 100 0 0 1 50 50H-50Z",
  "M-50 0A50 50 0 1 1 50 0 50 50 0 1 1-50 0",
  "M-50 0A50 50 0 0 1 50 0ZM-50 50A50 50 0 0 1 50 50Z",
  "M-50 50V0A50 50 0 0 1 50 0V50H20V0A20 20 0 0 0-20 0V50Z",
  "M-50 50Q-50-50 50-50 50 50-50 50",
  "M-50-50 50 50H-50Z",
  "M0-50A50 50 0 0 0 50 0 50 50 0 0 0 0 50 50 50 0 0 0-50 0 50 50 0 0 0 0-50",
  "M-50-50A100 100 0 0 1 50 50H10A60 60 0 0 0-50-10ZM-50 20A30 30 0 0 1-20 50H-50Z",
];

const strong = [primary, accent, mix(primary, 35, dark)];
const soft = [mix(primary, 16, paper), mix(accent, 30, paper), light];

function Tiles({ seed, columns, rows }: { seed: string; columns: number; rows: number }) {
  const random = randomFrom(seed);
  return times(columns * rows, (tile) => {
    const [column, row] = [tile % columns, Math.floor(tile / columns)];
    const [ground, figure] = (column + row) % 2 ? [strong, soft] : [soft, strong];
    return (
      <Place key={tile} x={column * 100 + 50} y={row * 100 + 50} turn={random.between(0, 3) * 90}>
        <rect x={-50} y={-50} width={100.4} height={100.4} fill={random.pick(ground)} />
        <path d={random.pick(shapes)} fill={random.pick(figure)} />
      </Place>
    );
  });
}

export function Still({ seed }: StillProps) {
  return (
    <Portrait>
      <Wall fill={mix(randomFrom(seed).pick([primary, accent]), 12, paper)} />
      <Place x={70} y={120} scale={1.3}>
        <Tiles seed={seed} columns={2} rows={2} />
      </Place>
    </Portrait>
  );
}

export function Scene({ seed }: SceneProps) {
  return (
    <Panorama>
      <Place x={0} y={0} scale={2}>
        <Tiles seed={seed} columns={6} rows={4} />
      </Place>
    </Panorama>
  );
}

export function Pattern({ seed }: SceneProps) {
  return (
    <Panorama>
      <Place x={0} y={0} scale={4 / 3}>
        <Tiles seed={seed} columns={9} rows={6} />
      </Place>
    </Panorama>
  );
}

export type SearchParams = Record<string, string | string[] | undefined>;
export type Query = Record<string, string | undefined>;

/** The first value of each parameter, where the address repeats one. */
export function firstValues(params: SearchParams): Query {
  return Object.fromEntries(Object.entries(params).map(([name, value]) => [name, [value].flat()[0]]));
}

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export function pageNumber(query: Query): number {
  return /^[1-9]\d{0,5}$/.test(query.page ?? "") ? Number(query.page) : 1;
}

/** The rows to ask for: one more than a page holds, which tells whether another page follows. */
export function pageRange(page: number, size: number): [number, number] {
  return [(page - 1) * size, page * size];
}

export interface Page<Row> {
  rows: Row[];
  hasMore: boolean;
}

export function toPage<Row>(rows: Row[], size: number): Page<Row> {
  return { rows: rows.slice(0, size), hasMore: rows.length > size };
}

/** Supabase answers with at most 1,000 rows at a time. */
export async function allRows<Row>(read: (from: number, to: number) => PromiseLike<{ data: Row[] }>): Promise<Row[]> {
  const rows: Row[] = [];
  for (;;) {
    const { data } = await read(rows.length, rows.length + 999);
    rows.push(...data);
    if (data.length < 1000) return rows;
  }
}

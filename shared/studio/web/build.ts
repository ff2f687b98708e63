// Bundles the studio into the folder given as an argument, ../dist by default. The same sources give the same bytes.
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const folder = process.argv[2] ?? "../dist";
const shared = { bundle: true, minify: true, target: "es2023", legalComments: "none" } as const;

const page = await build({
  ...shared,
  entryPoints: { studio: "src/main.tsx" },
  outdir: "assets",
  entryNames: "[name]-[hash]",
  assetNames: "[name]-[hash]",
  loader: { ".woff2": "file", ".svg": "file" },
  publicPath: "/assets",
  format: "esm",
  metafile: true,
  write: false,
});

rmSync(folder, { recursive: true, force: true });
mkdirSync(join(folder, "assets"), { recursive: true });
let html = readFileSync("index.html", "utf8");
for (const { path, contents } of page.outputFiles) {
  const name = basename(path);
  writeFileSync(join(folder, "assets", name), contents);
  html = html.replace(`assets/${name.replace(/-\w+\./, ".")}`, `assets/${name}`);
}
writeFileSync(join(folder, "index.html"), html);
writeFileSync(
  join(folder, "licenses.txt"),
  bundledPackages()
    .map(notice)
    .join(`\n\n${"=".repeat(80)}\n`),
);
await build({ ...shared, entryPoints: ["src/preview/script.ts"], outfile: join(folder, "preview.js") });

function bundledPackages() {
  const inputs = Object.values(page.metafile.outputs).flatMap((output) => Object.entries(output.inputs));
  const used = inputs.filter(([, input]) => input.bytesInOutput > 0);
  const packages = used.flatMap(([path]) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  return [...new Set(packages)].toSorted();
}

function notice(path: string) {
  const { name, version, license } = JSON.parse(readFileSync(join(path, "package.json"), "utf8"));
  const files = readdirSync(path).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = files.toSorted().map((file) => readFileSync(join(path, file), "utf8").trim());
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

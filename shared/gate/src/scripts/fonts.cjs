// @ts-check
// node fonts.cjs OUTPUT SOURCE…, in an application's folder. Writes the answers that Next takes in
// place of Google's, so that a build needs no network. Next's own code works out the addresses.
"use strict";

const fs = require("node:fs");
const { createRequire } = require("node:module");

const [output, ...sources] = process.argv.slice(2);
const fromNext = (/** @type {string} */ name) =>
  createRequire(`${process.cwd()}/`)(`next/dist/compiled/@next/font/dist/google/${name}`);
const { validateGoogleFontFunctionCall } = fromNext("validate-google-font-function-call");
const { getFontAxes } = fromNext("get-font-axes");
const { getGoogleFontsUrl } = fromNext("get-google-fonts-url");

/**
 * Each font call in a source. Next demands literal arguments, so a pattern finds them all.
 * @param {string} source
 * @returns {Generator<[font: string, options: string]>}
 */
function* calls(source) {
  for (const [, names] of source.matchAll(/import\s*\{([^}]*)\}\s*from\s*["']@?next\/font\/google["']/g)) {
    for (const [, font, alias] of names.matchAll(/(\w+)(?:\s+as\s+(\w+))?/g)) {
      const call = new RegExp(`\\b${alias ?? font}\\(\\s*(\\{[^]*?\\})?\\s*,?\\s*\\)`, "g");
      for (const [, options] of source.matchAll(call)) yield [font, options ?? "{}"];
    }
  }
}

/** @type {Record<string, string>} */
const answers = {};
for (const [name, options] of sources.flatMap((path) => [...calls(fs.readFileSync(path, "utf8"))])) {
  try {
    const font = validateGoogleFontFunctionCall(name, new Function(`return ${options}`)());
    const axes = getFontAxes(font.fontFamily, font.weights, font.styles, font.selectedVariableAxes);
    answers[getGoogleFontsUrl(font.fontFamily, axes, font.display)] =
      `@font-face {\n  font-family: '${font.fontFamily}';\n  src: local('${font.fontFamily}');\n}\n`;
  } catch {
    // The call is wrong, and the build will say how.
  }
}
fs.writeFileSync(output, `module.exports = ${JSON.stringify(answers)};\n`);

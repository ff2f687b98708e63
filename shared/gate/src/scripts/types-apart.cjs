// @ts-check
// Loaded into `next build` when the gate runs the same type check itself, during the compilation
// instead of after it. Next still writes its type declarations. If its insides differ from what
// this expects, nothing here applies, and types are checked twice.
"use strict";

const Module = require("node:module");

const loaders = /** @type {any} */ (Module);
const load = loaders._load;

loaders._load = function (/** @type {string} */ request, /** @type {NodeJS.Module} */ parent) {
  const loaded = Reflect.apply(load, this, arguments);
  if (request !== "./type-check" || !parent.filename.endsWith("/next/dist/build/index.js")) return loaded;
  loaders._load = load;

  /** @param {{ config: { typescript: { tsconfigPath?: string } } }} options */
  const startTypeChecking = (options) => {
    const { config } = options;
    const isTheSameCheck = (config.typescript.tsconfigPath ?? "tsconfig.json") === "tsconfig.json";
    const typescript = { ...config.typescript, ignoreBuildErrors: true };
    return loaded.startTypeChecking(isTheSameCheck ? { ...options, config: { ...config, typescript } } : options);
  };
  return { ...loaded, startTypeChecking };
};

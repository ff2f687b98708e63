// @ts-check
// Loaded into `next build` when the project's node_modules is a link to the scaffold's. Turbopack follows a
// link out of the project only into a root that it was told of.
"use strict";

const Module = require("node:module");

const CONFIG = "/node_modules/next/dist/server/config.js";

const loaders = /** @type {any} */ (Module);
const load = loaders._load;

loaders._load = function (/** @type {string} */ request, /** @type {NodeJS.Module} */ parent) {
  const loaded = Reflect.apply(load, this, arguments);
  if (request === "./config-shared" && parent.filename.endsWith(CONFIG)) {
    const path = parent.filename.slice(0, -CONFIG.length);
    loaded.defaultConfig.experimental.turbopackAdditionalRoots = { packages: { path } };
  }
  return loaded;
};

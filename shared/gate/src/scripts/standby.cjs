// @ts-check
// Loaded into a `next start` that begins before its build has ended. The server gets as far as it can
// without the build, loads what every page will need, and goes on at SIGUSR2.
"use strict";

const Module = require("node:module");

/** The shop's packages that pages load. Importing them for the project takes a module in its folder. */
const PACKAGES = ["@supabase/supabase-js", "marked", "zod"];
const NEEDED = ["./render-server", "../next-server", "../../compiled/next-server/app-page-turbo.runtime.prod"];

const loaders = /** @type {any} */ (Module);
const load = loaders._load;

loaders._load = function (/** @type {string} */ request, /** @type {NodeJS.Module} */ parent) {
  const loaded = Reflect.apply(load, this, arguments);
  if (request !== "./router-utils/filesystem" || !parent.filename.endsWith("/router-server.js")) return loaded;

  const setupFsCheck = async (/** @type {unknown} */ options) => {
    const built = new Promise((resolve) => process.once("SIGUSR2", resolve));
    console.log("Standing by.");
    for (const name of NEEDED) parent.require(name);
    const inProject = new loaders("standby");
    inProject._compile("module.exports = (name) => import(name);", `${process.cwd()}/standby.cjs`);
    await Promise.all(PACKAGES.map(inProject.exports));
    await built;
    return loaded.setupFsCheck(options);
  };
  return { ...loaded, setupFsCheck };
};

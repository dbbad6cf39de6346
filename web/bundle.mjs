// Puts the script, its worker, the styles, the examples, the manual and the engine into one file. `web/build` calls it.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";

import { buildSync } from "esbuild";

import { manual, recipes } from "./docs.mjs";

/** The packages whose code is in the page. @type {Set<string>} */
const packages = new Set();

/**
 * @param {string} entry
 * @param {Record<string, unknown>} constants Values for the names that src/bundled.d.ts declares.
 * @returns {string}
 */
function bundle(entry, constants = {}) {
  const define = Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]));
  const { outputFiles, metafile } = buildSync({
    entryPoints: [entry],
    define,
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
    legalComments: "none",
    alias: { "stream/web": "./src/engine/streams.ts" },
    target: ["chrome111", "firefox121", "safari16.4"],
  });
  for (const input of Object.keys(metafile.inputs)) {
    const folder = /^node_modules\/(@[^/]+\/)?[^/]+/.exec(input);
    if (folder) packages.add(folder[0]);
  }
  return outputFiles.map((file) => file.text).join("");
}

/** @returns {Record<string, string>} The text of each example, by its file's name. */
function examples() {
  const names = readdirSync("../examples")
    .filter((name) => /\.(toml|csv|txt)$/.test(name))
    .sort();
  // The other files in that folder are classes, which have no steps of their own.
  const paths = [...names, "campaign/game.toml", "campaign/stages.csv"];
  return Object.fromEntries(paths.map((path) => [basename(path), readFileSync(`../examples/${path}`, "utf8")]));
}

/** @returns {Buffer} With xz it is a quarter smaller than with gzip, which is all that every browser can unpack itself. */
function packedEngine() {
  const options = ["--stdout", "--check=crc32", "--lzma2=preset=9e,dict=8M,pb=0,lc=4,nice=128,depth=1000"];
  return execFileSync("xz", [...options, "generated/engine_bg.wasm"], { maxBuffer: Infinity });
}

/** @returns {string} Those of the packages, which ask to be passed on with their code. */
function licences() {
  const texts = [...packages].sort().map((folder) => {
    const files = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
    return [folder.replace("node_modules/", ""), ...files.map((name) => readFileSync(`${folder}/${name}`, "utf8"))];
  });
  return texts.flat().join("\n\n").replaceAll("--", "- -");
}

const script = bundle("src/main.tsx", {
  WORKER_SCRIPT: bundle("src/engine/worker.ts"),
  EXAMPLE_FILES: examples(),
  MANUAL: manual(),
  RECIPES: recipes(),
});
/** @type {Record<string, string>} */
const parts = {
  script,
  scriptHash: createHash("sha256").update(script).digest("base64"),
  style: bundle("src/style/main.css"),
  engine: packedEngine().toString("base64"),
  licences: licences(),
};
const page = readFileSync("src/page.html", "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[String(name)] ?? "");

mkdirSync("dist", { recursive: true });
writeFileSync("dist/onehp.html", page);
console.log(`Wrote web/dist/onehp.html, ${(gzipSync(page).length / 1e6).toFixed(3)} MB when gzipped.`);

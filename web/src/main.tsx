// Starts the page.
//
// engine                                The workers, which run bindings/wasm, and `Calculation`, which keeps an answer fresh.
// work                                  The open scenario: its history, version, edits, files, links and saved records.
// form, text, results, contest, manual  The views, in Preact. The text is CodeMirror.
// shell, style                          The toolbar, dialogs, messages and style sheets.
//
// - The page words no answer and draws no chart. It takes sentences and sections from the library's text and HTML, and
//   the keys and their help from the schema.
// - The engine is built for size and packed with xz, to keep the one file under 2 MB gzipped.
// - A content security policy lets only the page's own script run, and forbids every request.
// - Once `web/build` has run, `node bundle.mjs` in `web` is enough for a change to this folder.

import { render } from "preact";

import { loadReference } from "./engine/reference";
import { App } from "./shell/App";
import { isStarted } from "./shell/view";
import { openAtStart } from "./work/address";
import { startAutosave } from "./work/saved";
import { guardAgainstUnload } from "./work/unload";

async function start(root: HTMLElement): Promise<void> {
  try {
    await Promise.all([loadReference(), openAtStart()]);
  } catch (error) {
    root.textContent = `onehp cannot start in this browser. It needs a recent one, with WebAssembly. (${String(error)})`;
    return;
  }
  startAutosave();
  guardAgainstUnload();
  isStarted.value = true;
  root.replaceChildren();
  render(<App />, root);
}

const root = document.getElementById("app");
if (root) void start(root);

// Starts the page. docs/page.md has a map of this folder.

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

// What the page opens on, and how its address follows: a link, the contest problems, the manual, what the tab had before a
// reload, or else the latest work.

import { effect } from "@preact/signals";

import { warn } from "../shell/messages";
import { MANUAL_FRAGMENT, manualPlace, page } from "../shell/view";
import { apply, editsApplied } from "./edits";
import { asOpened, open, opened, work, type Opened } from "./history";
import { fromFragment, LinkError } from "./link";
import { readSaved, resume, resumeTwin, type Saved } from "./saved";
import { openBeforeReload } from "./unload";
import { upgraded } from "./upgrade";
import type { Work } from "./work";

const CONTEST_FRAGMENT = "#contest";

/** The work that the address holds. */
let linked: Work | undefined;

export async function openAtStart(): Promise<void> {
  const { saved, unreadable } = await readSaved();
  if (unreadable > 0) {
    warn("Some saved work is damaged, or is from a later version of onehp. It has been left as it is.");
  }
  const latest = saved[0];
  const before = openBeforeReload(saved);
  // A tab whose address still has its link has nothing else open, but for what was just typed.
  const byAddress = await openedByAddress(saved);
  opened.value = byAddress ?? before?.next ?? (latest ? resume(latest) : opened.value);
  if (before?.edits.length) apply(before.edits);

  addEventListener("hashchange", () => void followAddress());
  effect(() => {
    if (page.value === "contest") setFragment(CONTEST_FRAGMENT);
    else if (page.value === "manual") setFragment(`${MANUAL_FRAGMENT}/${manualPlace.value}`);
    else if (work.value !== linked || pageOfAddress() !== "scenario") setFragment("");
  });
}

async function followAddress(): Promise<void> {
  await editsApplied();
  const next = await openedByAddress((await readSaved()).saved);
  if (next) open(next);
  page.value = pageOfAddress();
}

function pageOfAddress(): typeof page.value {
  if (location.hash === CONTEST_FRAGMENT) return "contest";
  return location.hash.split("/")[0] === MANUAL_FRAGMENT ? "manual" : "scenario";
}

async function openedByAddress(saved: Saved[]): Promise<Opened | undefined> {
  const wanted = pageOfAddress();
  if (wanted === "manual") manualPlace.value = location.hash.slice(MANUAL_FRAGMENT.length + 1);
  if (wanted !== "scenario") page.value = wanted;
  if (wanted !== "scenario" || location.hash === "") return undefined;
  try {
    const inLink = await upgraded(await fromFragment(location.hash));
    const next = resumeTwin(inLink, saved) ?? asOpened(inLink, false);
    linked = next.work;
    return next;
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    warn(`${error.message} It was not opened, and your own work is as you left it.`);
    setFragment("");
    return undefined;
  }
}

/** The whole link to `shared`. If that is the open work as it is, the address bar shows it too. */
export function linkTo(shared: Work, fragment: string): string {
  if (shared === work.value) {
    linked = shared;
    setFragment(fragment);
  }
  return withFragment(fragment);
}

function withFragment(fragment: string): string {
  return (location.href.split("#")[0] ?? "") + fragment;
}

function setFragment(fragment: string): void {
  if (location.hash !== fragment) history.replaceState(null, "", withFragment(fragment));
}

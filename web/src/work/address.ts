// What the page opens on, and how its address follows: a link, the contest problems, or else the latest work.

import { effect } from "@preact/signals";

import { warn } from "../shell/messages";
import { page } from "../shell/view";
import { asOpened, open, opened, work, type Opened } from "./history";
import { fromFragment, LinkError } from "./link";
import { readSaved, resume, type Saved } from "./saved";
import { isSameWork, type Work } from "./work";

const CONTEST_FRAGMENT = "#contest";

/** The work that the address holds. */
let linked: Work | undefined;

export async function openAtStart(): Promise<void> {
  const { saved, unreadable } = await readSaved();
  if (unreadable > 0) {
    warn("Some saved work is damaged, or is from a later version of onehp. It has been left as it is.");
  }
  const latest = saved[0];
  opened.value = (await openedByAddress(saved)) ?? (latest ? resume(latest) : opened.value);

  addEventListener("hashchange", () => void followAddress());
  effect(() => {
    if (page.value === "contest") setFragment(CONTEST_FRAGMENT);
    else if (work.value !== linked || location.hash === CONTEST_FRAGMENT) setFragment("");
  });
}

async function followAddress(): Promise<void> {
  const next = await openedByAddress((await readSaved()).saved);
  if (next) open(next);
  if (location.hash !== CONTEST_FRAGMENT) page.value = "scenario";
}

async function openedByAddress(saved: Saved[]): Promise<Opened | undefined> {
  if (location.hash === CONTEST_FRAGMENT) page.value = "contest";
  if (location.hash === CONTEST_FRAGMENT || location.hash === "") return undefined;
  try {
    const inLink = await fromFragment(location.hash);
    const twin = saved.find((candidate) => isSameWork(candidate.work, inLink));
    const next = twin ? resume(twin) : asOpened(inLink, false);
    linked = next.work;
    return next;
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    warn(`${error.message} It was not opened, and your own work is as you left it.`);
    setFragment("");
    return undefined;
  }
}

/** Puts the link to `shared` in the address bar, and returns all of it. */
export function showLink(shared: Work, fragment: string): string {
  linked = shared;
  setFragment(fragment);
  return location.href;
}

function setFragment(fragment: string): void {
  if (location.hash !== fragment) history.replaceState(null, "", (location.href.split("#")[0] ?? "") + fragment);
}

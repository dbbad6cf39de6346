// Takes apart what the library has laid out.

import type { Answer } from "../engine/protocol";

export interface Opening {
  /** The answer in a sentence. */
  verdict: string;
  /** What supports it. */
  evidence: string;
}

const pages = new WeakMap<Answer, Document>();

/** The library has escaped all text in its HTML, and a parsed page runs and loads nothing. */
export function parsed(html: string): Document {
  return new DOMParser().parseFromString(html, "text/html");
}

export function pageOf(answer: Answer): Document | undefined {
  if (answer.html === null) return undefined;
  const page = pages.get(answer) ?? parsed(answer.html);
  pages.set(answer, page);
  return page;
}

/** From the answer's page, or else from the first paragraph of its screen. */
export function openingOf(answer: Answer): Opening {
  const page = pageOf(answer);
  const textAt = (selector: string): string => page?.querySelector(selector)?.textContent ?? "";
  if (page) return { verdict: textAt("#answer"), evidence: textAt(".lead") };
  const [verdict = "", ...evidence] = splitScreen(answer.text)[0].split("\n");
  return { verdict, evidence: evidence.join(" ").trim() };
}

/** Its first paragraph, and the rest. */
export function splitScreen(text: string): [string, string] {
  const end = text.indexOf("\n\n");
  return end < 0 ? [text, ""] : [text.slice(0, end), text.slice(end + 2)];
}

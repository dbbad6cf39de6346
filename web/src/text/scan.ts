// Follows TOML just far enough to tell where in a scenario a place of the text is. It takes text that is half typed.

import type { Path } from "../engine/protocol";

const STRING = /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?/.source;
/** Comments and strings are one token each, so that what they hold is passed over. */
const TOKEN = new RegExp(String.raw`#.*|${STRING}|[\w$-]+|[\n[\]{}=,]`, "g");
/** Strings and the spaces within a line are captured. What else it finds is a comment, or white space that ends a line. */
const KEPT_OR_IDLE = new RegExp(String.raw`(${STRING}|[ \t]+(?![ \t#\n]))|[ \t]+|#.*|\n(?=[ \t]*[#\n])`, "g");

export interface Place {
  /** The table that it is in, with the keys so far. */
  path: Path;
  within: "header" | "key" | "value" | "string" | "comment";
}

/** A table or a list whose end has not come yet. */
interface Level {
  path: Path;
  isList: boolean;
  /** In a list, the rows so far. */
  rows: number;
}

class Scanner {
  #levels: Level[] = [{ path: [], isList: false, rows: 0 }];
  #keys: string[] = [];
  #within: "header" | "key" | "value" = "key";
  /** How often each `[[header]]` has come. */
  #headerCounts = new Map<string, number>();
  #isListHeader = false;

  get place(): Place {
    const base = this.#within === "header" ? [] : (this.#levels.at(-1)?.path ?? []);
    return { path: [...base, ...this.#keys], within: this.#within };
  }

  take(token: string): void {
    const level = this.#levels.at(-1);
    const isAtTop = this.#levels.length === 1;
    if (!level || token.startsWith("#")) return;
    if (token === "\n") {
      if (this.#within === "header") this.#endHeader();
      if (isAtTop) this.#expect("key");
    } else if (this.#within === "header" || (isAtTop && this.#within === "key" && token === "[")) {
      this.#takeInHeader(token);
    } else if (token === "{" || token === "[") {
      const path = level.isList ? [...level.path, level.rows++] : this.place.path;
      this.#levels.push({ path, isList: token === "[", rows: 0 });
      this.#expect(token === "[" ? "value" : "key");
    } else if (token === "}" || token === "]") {
      if (!isAtTop) this.#levels.pop();
      this.#expect("value");
    } else if (token === ",") {
      this.#expect(level.isList || isAtTop ? "value" : "key");
    } else if (token === "=") {
      this.#within = "value";
    } else if (this.#within === "key") {
      this.#keys.push(unquoted(token));
    }
  }

  #expect(within: "key" | "value"): void {
    this.#within = within;
    this.#keys = [];
  }

  #takeInHeader(token: string): void {
    if (token === "[") this.#isListHeader = this.#within === "header";
    else if (token !== "]") this.#keys.push(unquoted(token));
    this.#within = "header";
  }

  /** `[[step.move]]` is in the latest step, so each list on the way gets the index of its last row. */
  #endHeader(): void {
    const path: Path = [];
    for (const [depth, key] of this.#keys.entries()) {
      path.push(key);
      const name = path.join(".");
      const isNewRow = this.#isListHeader && depth === this.#keys.length - 1;
      const count = (this.#headerCounts.get(name) ?? 0) + (isNewRow ? 1 : 0);
      this.#headerCounts.set(name, count);
      if (count > 0) path.push(count - 1);
    }
    this.#levels = [{ path, isList: false, rows: 0 }];
  }
}

function unquoted(token: string): string {
  return token.replace(/^["']|["']$/g, "");
}

/** Where the end of `text` is. */
export function placeAtEnd(text: string): Place {
  const scanner = new Scanner();
  let last: RegExpExecArray | undefined;
  for (last of text.matchAll(TOKEN)) scanner.take(last[0]);
  const { place } = scanner;
  if (!last || last.index + last[0].length < text.length) return place;
  if (last[0].startsWith("#")) return { ...place, within: "comment" };
  return /^["']/.test(last[0]) ? { ...place, within: "string" } : place;
}

/** The first words of `text` that name what `path` leads to. The start of the text if there are none. */
export function spanOfKey(text: string, path: Path): [number, number] {
  const scanner = new Scanner();
  const wanted = JSON.stringify(path).slice(0, -1);
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    scanner.take(token);
    const here = JSON.stringify(scanner.place.path);
    if (here === `${wanted}]` || here.startsWith(`${wanted},`)) return [index, index + token.trim().length];
  }
  return [0, 0];
}

/** And without blank lines, or spaces at the end of a line. */
export function withoutComments(text: string): string {
  return text.replace(KEPT_OR_IDLE, "$1");
}

// The scenarios that come with the page.

import { tableOfText, type Work } from "./work";

export interface Example {
  work: Work;
  /** The comment that its file starts with. */
  about: string;
}

const FIRST_FILE = "forest.toml";

function example(file: string): Example {
  const text = EXAMPLE_FILES[file] ?? "";
  const named = Object.entries(EXAMPLE_FILES).filter(([name]) => text.includes(`_file = "${name}"`));
  const tables = named.map(([name, content]) => tableOfText(name, content));
  const about = /^# (.*)/.exec(text)?.[1] ?? "";
  return { work: { name: file.replace(".toml", ""), text, tables }, about };
}

export const FIRST_EXAMPLE = example(FIRST_FILE);

const otherFiles = Object.keys(EXAMPLE_FILES).filter((file) => file.endsWith(".toml") && file !== FIRST_FILE);
export const EXAMPLES = [FIRST_EXAMPLE, ...otherFiles.map(example)];

export const BLANK: Work = {
  name: "scenario",
  text: 'name = "New scenario"\n\n[hero]\nmax_hp = 100\nattack = 10\n',
  tables: [],
};

// The docs as the page has them: the manual as HTML, and the recipes of the cookbook as data.

import { readFileSync } from "node:fs";

import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";

/** They are about the source and its benchmarks, which a user of the page does not have. */
const LEFT_OUT = ["architecture", "performance"];

/** @param {string} path From the project's root. */
function read(path) {
  return readFileSync(`../${path}`, "utf8").replaceAll("\r\n", "\n");
}

/** @returns {typeof MANUAL} The pages that the README's table of docs lists, in its order. */
export function manual() {
  const rows = read("README.md")
    .split("\n")
    .filter((line) => line.startsWith("|"));
  const listed = [...rows.join("").matchAll(/\(docs\/([\w.]+)\.md\)/g)].map(([, name = ""]) => name);
  const names = listed.filter((name) => !LEFT_OUT.includes(name));
  return Object.fromEntries(names.map((name) => [name, manualPage(name, names)]));
}

/**
 * @param {string} name
 * @param {string[]} names Those of all pages. A link to anything else is left as its words.
 */
function manualPage(name, names) {
  const marked = new Marked(gfmHeadingId({ prefix: "manual-" }), {
    renderer: {
      link({ href, tokens }) {
        const words = this.parser.parseInline(tokens);
        if (href.startsWith("https:")) return `<a href="${href}" target="_blank" rel="noreferrer">${words}</a>`;
        const [file = "", anchor] = href.split("#");
        const page = file.replace(/\.md$/, "") || name;
        return names.includes(page) ? `<a href="#manual/${page}${anchor ? `/${anchor}` : ""}">${words}</a>` : words;
      },
      // Pictures would double the size of the page, and the only HTML is comments.
      image: () => "",
      html: () => "",
    },
  });
  const text = read(`docs/${name}.md`);
  // The keyboard must reach what may scroll sideways.
  const html = marked.parse(text, { async: false }).replaceAll(/<(pre|table)>/g, '<$1 tabindex="0">');
  return { title: /^# (.*)/.exec(text)?.[1] ?? name, html };
}

/** @returns {Recipe[]} */
export function recipes() {
  const sections = read("docs/cookbook.md").split("\n### ").slice(1);
  return sections.map((section) => {
    const found = /^(.*)\n+<!-- (.*) -->\n([^]*?)```toml\n([^]*?)```/.exec(section);
    if (!found) throw new Error(`This recipe lacks its parts or its scenario: ${section}`);
    const [, title = "", parts = "", introduction = "", text = ""] = found;
    const about = introduction
      .replace(/\[(.*?)\]\(.*?\)/g, "$1")
      .replaceAll("\n", " ")
      .trim();
    return { title, anchor: title.toLowerCase().replaceAll(" ", "-"), about, text, parts: parts.split(",") };
  });
}

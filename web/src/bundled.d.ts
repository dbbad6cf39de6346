// What bundle.mjs puts into the script.

declare const WORKER_SCRIPT: string;
/** The text of each file in `examples`, by its name. */
declare const EXAMPLE_FILES: Record<string, string>;
/** The pages of the manual, in its order, by the names of their files. */
declare const MANUAL: Record<string, { title: string; html: string }>;
declare const RECIPES: Recipe[];

/** One of the cookbook. */
interface Recipe {
  title: string;
  /** That of its heading. */
  anchor: string;
  about: string;
  /** A whole scenario. */
  text: string;
  /** Those that make its rule, such as `hero.1.on_hit`. */
  parts: string[];
}

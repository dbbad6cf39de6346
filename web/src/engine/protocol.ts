// What the page and the engine say to each other. bindings/wasm has the same types in Rust, and explains them.

import type { StoredWork, TableFile, Work } from "../work/work";

export type Path = (string | number)[];

export type Edit =
  | { kind: "set"; path: Path; value: string }
  | { kind: "clear"; path: Path }
  | { kind: "insert" | "delete" | "swap"; path: Path; index: number }
  | { kind: "list_heroes" }
  | { kind: "add_recipe"; text: string; parts: string[]; heroes: Path[]; step: Path | null }
  | { kind: "use_table"; file: string }
  | { kind: "read_as"; header: string; key: string | null }
  | { kind: "remove_table"; role: Role }
  | { kind: "write_in_steps" | "write_in_tables" };

/** As the command's default, `--estimate` and `--exact`. */
export type Method = "usual" | "estimate" | "exact";

export type Question =
  | { kind: "main"; method: Method }
  | { kind: "report"; method: Method }
  | { kind: "log"; dies: boolean; seed: number | null }
  | { kind: "measure"; amount: string; of_all_runs: boolean; method: Method }
  | ({ kind: "extreme" } & Extreme)
  | { kind: "plan" }
  | { kind: "best"; maximize: string | null }
  | { kind: "tune"; header: string; chance: string; method: Method };

interface Extreme {
  key: string;
  is_greatest: boolean;
  chance: string | null;
  any_order: boolean;
  best_play: boolean;
  method: Method;
}

/** Of a campaign, it may be just one group. */
export type AskedWork = Work & { group?: { by: string; name: string } };

export type Language = "en" | "ko";

export interface Submission {
  problem: string;
  input: string;
  output: string;
}

/** For each kind of request, what it holds and what it is answered with. */
interface Exchanges {
  reference: [object, { schema: Schema; least_keys: string[] }];
  open: [{ file: TableFile }, string | null];
  outline: [{ work: Work }, Outline];
  review: [{ work: Work }, Review];
  upgrade: [{ work: StoredWork }, string];
  compare: [{ works: [AskedWork, AskedWork]; method: Method }, [string, string]];
  edit: [{ work: Work; edits: Edit[] }, string];
  question: [{ work: AskedWork; question: Question; seconds?: number; order?: number[] }, Answer];
  contest_labels: [{ language: Language }, Record<string, string>];
  contest: [{ submission: Submission; language: Language }, Judgement];
  convert: [{ submission: Submission }, string];
}

export type Kind = keyof Exchanges;
export type Request<K extends Kind> = { kind: K } & Exchanges[K][0];
export type Value<K extends Kind> = Exchanges[K][1];
export type Reply<K extends Kind> = { value: Value<K> } | { error: Remark };

/** An error or a notice. */
export interface Remark {
  kind: "invalid" | "unsupported" | "limit" | "stopped" | "crash" | null;
  summary: string;
  help: string | null;
  step: number | null;
  key: string | null;
  place: string | null;
  span: [number, number] | null;
  /** The file and the number of the column that it asks the user to choose a key for. */
  asked_column: [string, number] | null;
}

export interface Answer {
  text: string;
  json: string;
  html: string | null;
  figures: Figures | null;
  fates: string[];
  rewritten: string | null;
  tuned: (TableFile & { is_converted: boolean }) | null;
  notices: Remark[];
  is_complete: boolean;
}

export interface Figures {
  is_plan: boolean;
  is_exact: boolean;
  survival: number;
  stuck: number;
  hp: number | null;
}

/** A text as it would be typed, or a number of tables that only the scenario's text can show. */
export type Field = string | number;
export type Fields = Record<string, Field>;

export interface Fighter {
  fields: Fields;
  moves: Fields[];
}

export interface Outline {
  name: string;
  lists_heroes: boolean;
  heroes: Fighter[];
  vars: Fields;
  steps: Fields[];
  lists_of_steps: Record<number, { moves: Fields[]; pack: Fighter[] }>;
  monsters: Record<string, Fighter>;
  rules: Fields;
  define: Fields;
  scripts: Fields;
  has_map: boolean;
  tables: Partial<Record<Role, string>>;
  columns: Fields;
  filters: Fields;
  rest: Fields;
}

export type Role = "steps" | "monsters";

export interface Review {
  mistakes: Remark[];
  readings: Reading[];
  steps: Fields[] | null;
  groups: string[];
}

export interface Reading {
  file: string;
  role: Role;
  sheets: string[];
  sheet: string | null;
  columns: Column[];
}

export interface Column {
  number: number;
  header: string;
  keys: string[];
  cells: string[];
}

export interface Judgement {
  answer: string;
  steps: ContestSteps | null;
  fatal_steps: ContestSteps | null;
  verdict: { passed: boolean; text: string } | null;
  notices: string[];
}

export interface ContestSteps {
  lead: string;
  table: { columns: { heading: string; holds_words: boolean }[]; rows: string[][]; note: string | null };
}

/** The parts of a JSON Schema that the page reads. */
export interface Schema {
  description?: string;
  type?: string | string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | false;
  items?: Schema;
}

export interface Progress {
  words: string;
  share: number | undefined;
}

/** What the runs that were sampled so far come to. */
export interface Figure {
  words: string;
  survival: number;
  margin: number;
}

/** To a worker. The first message it gets is the compiled engine. */
export type Task = WebAssembly.Module | Request<Kind>;

/** From a worker. */
export type News =
  | { progress: Progress }
  | { figure: Figure }
  | { order: number[] }
  | { reply: string; memoryBytes: number }
  | { crash: string };

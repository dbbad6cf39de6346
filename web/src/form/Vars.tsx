import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { Fields } from "../engine/protocol";
import { onFirstClick } from "../shell/clicks";
import { sought } from "../shell/view";
import { apply, endGesture, type, typedAt } from "../work/edits";
import { Input } from "./Input";

/** The least reach of a slider, so that a var of 0 or 1 can be moved. */
const LEAST_REACH = 10;

export function Vars({ vars }: { vars: Fields }): JSX.Element {
  const isAdding = useSignal(false);
  const add = (name: string): void => {
    isAdding.value = false;
    if (name === "") return;
    if (!Object.hasOwn(vars, name)) apply([{ kind: "set", path: ["vars", name], value: "1" }]);
    sought.value = { path: ["vars", name] };
  };
  return (
    <section aria-labelledby="vars-title">
      <div class="heading">
        <h2 id="vars-title">Vars</h2>
        <button class="quiet" onClick={() => (isAdding.value = true)}>
          Add a var
        </button>
      </div>
      {Object.entries(vars).map(([name, value]) => (
        <Var key={name} name={name} value={String(value)} />
      ))}
      {isAdding.value && <NewVar onDone={add} />}
      {Object.keys(vars).length === 0 && !isAdding.value && (
        <p class="caption">
          A var is a number with a slider, which any field can use: with a var <code>level</code>, max HP can be{" "}
          <code>30 + 8*level</code>.
        </p>
      )}
    </section>
  );
}

function Var({ name, value }: { name: string; value: string }): JSX.Element {
  const path = ["vars", name];
  const number = Number(typedAt(path) ?? value);
  const isSlidable = Number.isSafeInteger(number);
  const range = useRef({ min: 0, max: -1 });
  // The scale holds still under the thumb, and follows a value that is typed.
  const isSliding = useRef(false);
  const isOutside = number < range.current.min || number > range.current.max;
  const isLost = !isSliding.current && range.current.max > LEAST_REACH * Math.max(Math.abs(number), LEAST_REACH);
  if (isSlidable && (isOutside || isLost)) {
    const reach = Math.max(2 * Math.abs(number), LEAST_REACH);
    range.current = { min: number < 0 ? -reach : 0, max: reach };
  }
  return (
    <div class="var">
      <code>{name}</code>
      <input
        type="range"
        aria-label={`${name}, slider`}
        {...range.current}
        value={isSlidable ? number : 0}
        disabled={!isSlidable}
        onInput={(event) => type(path, event.currentTarget.value)}
        onChange={endGesture}
        onFocus={() => (isSliding.current = true)}
        onPointerDown={() => (isSliding.current = true)}
        onBlur={() => (isSliding.current = false)}
      />
      <Input path={path} value={value} label={name} editsFor={(typed) => [{ kind: "set", path, value: typed }]} />
      <button
        class="quiet"
        aria-label={`Delete ${name}`}
        onClick={onFirstClick(() => apply([{ kind: "clear", path }], { news: `Deleted ${name}.` }))}
      >
        ✕
      </button>
    </div>
  );
}

function NewVar({ onDone }: { onDone: (name: string) => void }): JSX.Element {
  const name = useSignal("");
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    onDone(name.value.trim());
  };
  return (
    <form class="question" onSubmit={onSubmit}>
      <input
        ref={input}
        onKeyDown={(event) => event.key === "Escape" && onDone("")}
        aria-label="Name of the new var"
        placeholder="Its name, such as level"
        autocapitalize="off"
        onInput={(event) => (name.value = event.currentTarget.value)}
      />
      <button type="submit">Add</button>
      <button type="button" class="quiet" onClick={() => onDone("")}>
        Cancel
      </button>
    </form>
  );
}

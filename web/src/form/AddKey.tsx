import { useSignal } from "@preact/signals";
import type { JSX } from "preact";

import type { Path } from "../engine/protocol";
import { labelOf, schemaAt } from "../engine/reference";
import { Card } from "../shell/Card";
import { Dialog } from "../shell/Dialog";
import { Prose } from "../shell/Prose";

interface Props {
  title: string;
  /** The table that the keys belong to. */
  owner: Path;
  keys: string[];
  onAdd: (key: string) => void;
}

/** A button that lists more keys with their meanings, to choose one. */
export function AddKey({ title, owner, keys, onAdd }: Props): JSX.Element {
  const isOpen = useSignal(false);
  const filter = useSignal("");
  const aboutOf = (key: string): string => schemaAt([...owner, ...key.split(".")])?.description ?? "";
  const matches = (key: string): boolean =>
    `${key} ${labelOf(key)} ${aboutOf(key)}`.toLowerCase().includes(filter.value.trim().toLowerCase());
  const close = (): void => {
    isOpen.value = false;
    filter.value = "";
  };
  const add = (key: string): void => {
    close();
    onAdd(key);
  };
  const found = isOpen.value ? keys.filter(matches) : [];
  const addFirst = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || found[0] === undefined) return;
    event.preventDefault();
    add(found[0]);
  };
  return (
    <>
      <button class="quiet" onClick={() => (isOpen.value = true)}>
        {title}
      </button>
      {isOpen.value && (
        <Dialog title={title} isWide onClose={close}>
          <input
            type="search"
            aria-label="Search the keys"
            placeholder="Search, as for “shield” or “critical”"
            autofocus
            onKeyDown={addFirst}
            value={filter}
            onInput={(event) => (filter.value = event.currentTarget.value)}
          />
          {found.length === 0 && <p class="caption">No other key has those words.</p>}
          <ul class="gallery">
            {found.map((key) => (
              <li key={key}>
                <Card title={labelOf(key)} onChoose={() => add(key)}>
                  <Prose text={aboutOf(key)} />
                </Card>
              </li>
            ))}
          </ul>
        </Dialog>
      )}
    </>
  );
}

import type { ComponentChildren, JSX } from "preact";

interface Props<Tab extends string> {
  /** What the tabs choose between, for those who cannot see them. */
  label: string;
  tabs: [Tab, string][];
  chosen: Tab;
  /** Whether work goes on in a tab. */
  isBusy?: (tab: Tab) => boolean;
  onChoose: (tab: Tab) => void;
  /** The panel of the chosen tab. */
  children: ComponentChildren;
}

const STEPS_BY_KEY: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export function Tabs<Tab extends string>({ label, tabs, chosen, isBusy, onChoose, children }: Props<Tab>): JSX.Element {
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS_BY_KEY[event.key];
    const next = step && tabs.at((tabs.findIndex(([tab]) => tab === chosen) + step) % tabs.length);
    if (!next) return;
    onChoose(next[0]);
    document.getElementById(`tab-${next[0]}`)?.focus();
  };
  const isBusyOutOfView = (tab: Tab): boolean => tab !== chosen && isBusy?.(tab) === true;
  return (
    <>
      <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {tabs.map(([tab, title]) => (
          <button
            key={tab}
            id={`tab-${tab}`}
            role="tab"
            class={isBusyOutOfView(tab) ? "busy" : undefined}
            title={isBusyOutOfView(tab) ? "Still being worked out" : undefined}
            aria-selected={tab === chosen}
            tabIndex={tab === chosen ? 0 : -1}
            onClick={() => onChoose(tab)}
          >
            {title}
          </button>
        ))}
      </div>
      <div
        key={chosen}
        class={`tab-panel ${chosen}-panel`}
        role="tabpanel"
        aria-busy={isBusy?.(chosen)}
        aria-labelledby={`tab-${chosen}`}
      >
        {children}
      </div>
    </>
  );
}

import type { JSX } from "preact";

import type { Figures } from "../engine/protocol";

/** The endings of a run, in the report's style: blue survives, orange dies, and grey is stuck. */
export function OddsBar({
  figures: { is_plan, survival, stuck = 0 },
}: {
  figures: Partial<Figures> & { survival: number };
}): JSX.Element | null {
  if (is_plan) return null;
  return (
    <div class="odds" role="img" aria-label="The share of runs that survive">
      {survival > 0 && <i style={{ width: `${100 * survival}%` }} />}
      {stuck > 0 && <i class="stuck" style={{ width: `${100 * stuck}%` }} />}
    </div>
  );
}

// Measures how many labelled values are hidden in every layout behind every decoration.
// Usage: npm run layouts -- [--seed N] [--held-out] [--node-only] [--show]
import { parseArgs } from "node:util";
import { Random } from "../train/random.ts";
import { FRAMEWORKS } from "./frameworks.ts";
import { HELD_OUT_WRITTEN } from "./held-out.ts";
import { type Outcome, runMatrix } from "./matrix.ts";
import { Programs } from "./programs.ts";
import { REPORTS } from "./reports.ts";
import { COLUMNS, HELD_OUT_COLUMNS } from "./tables.ts";
import { TOOLS } from "./tools.ts";
import { DRAWN, MORE_WRITTEN, WRITTEN } from "./written.ts";

const TARGET = 0.99;
const flag = { type: "boolean", default: false } as const;
const { values: options } = parseArgs({
  options: { seed: { type: "string", default: "1" }, "held-out": flag, "node-only": flag, show: flag },
});

function printShare(title: string, outcomes: Outcome[]): boolean {
  const values = outcomes.reduce((sum, outcome) => sum + outcome.values, 0);
  const hidden = values - outcomes.reduce((sum, { leaked }) => sum + leaked.length, 0);
  const restored = outcomes.filter((outcome) => outcome.restored).length;
  const respelled = outcomes.filter((outcome) => outcome.respelled).length;
  const layouts = new Set(outcomes.map(({ layout }) => layout)).size;
  console.log(
    `${title} (${layouts}): ${hidden} of ${values} values hidden (${((100 * hidden) / values).toFixed(2)}%), ${restored} of ${outcomes.length} texts restored byte for byte, ${respelled} more but for JSON escapes`,
  );
  return hidden >= TARGET * values && restored + respelled === outcomes.length;
}

const programs = new Programs();
try {
  if (!options["node-only"]) await programs.start();
  if (programs.missing.length > 0) console.log(`Left out, since they are not on PATH: ${programs.missing.join(", ")}`);
  const heldOut = options["held-out"] ? { ...HELD_OUT_WRITTEN, ...programs.heldOutPrinters } : {};
  const printers = {
    ...WRITTEN,
    ...MORE_WRITTEN,
    ...REPORTS,
    ...TOOLS,
    ...FRAMEWORKS,
    ...programs.printers,
    ...heldOut,
  };
  const decorations = { ...DRAWN, ...programs.decorations };
  const outcomes: Outcome[] = [];
  for await (const outcome of runMatrix(
    new Random(Number(options.seed)),
    options["held-out"] ? HELD_OUT_COLUMNS : COLUMNS,
    printers,
    decorations,
  )) {
    outcomes.push(outcome);
    const { layout, decoration, leaked, restored, sent } = outcome;
    if (options.show && (leaked.length > 0 || !restored))
      console.log(`== ${layout}; ${decoration}; ${restored ? leaked.join() : "not restored"}\n${sent}`);
  }
  console.log(`${Object.keys(decorations).length} decorations`);
  if (options["held-out"])
    printShare(
      "Held-out layouts",
      outcomes.filter(({ layout }) => layout in heldOut),
    );
  process.exitCode = printShare("All layouts", outcomes) ? 0 : 1;
} finally {
  await programs.stop();
}

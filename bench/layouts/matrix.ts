import { stripVTControlCharacters } from "node:util";
import { policyOf, replyOf, rewriteTexts } from "../../test/shared/support.ts";
import type { Random } from "../train/random.ts";
import type { Printers } from "./printing.ts";
import { type COLUMNS, randomTable } from "./tables.ts";
import type { Decorations } from "./written.ts";

export interface Outcome {
  layout: string;
  decoration: string;
  values: number;
  /** The kind of each value that reached the model, whole or in part. */
  leaked: string[];
  /** Whether a tool that is handed the rewritten text gets the original, byte for byte. */
  restored: boolean;
  /** Not byte for byte, but the same JSON: a value in parsed JSON is kept decoded, so it loses needless escapes. */
  respelled: boolean;
  sent: string;
}

const policy = policyOf({ localTools: { write: { restoreSecrets: true } } });
/** Words that values share with everybody's, and that Weir may leave. */
const COMMON = /^(?:Road|Wynd|Close|Avenue)$/;

/** A value leaks if it is still there, or any run of four of its letters and digits is. */
function leaks(value: string, sent: string): boolean {
  const runs = new Set(sent.match(/[\p{L}\d]+/gu));
  return (
    sent.includes(value) || (value.match(/[\p{L}\d]{4,}/gu) ?? []).some((run) => runs.has(run) && !COMMON.test(run))
  );
}

const unescaped = (json: string): string =>
  json.replace(/\\(?:u[\da-f]{4}|\/)/gi, (written) => JSON.parse(`"${written}"`));

/** Sends a new table through the gateway's reading, decision, rewriting and restoring for each layout and decoration. */
export async function* runMatrix(
  random: Random,
  columns: typeof COLUMNS,
  printers: Printers,
  decorations: Decorations,
): AsyncGenerator<Outcome> {
  for (const [layout, print] of Object.entries(printers)) {
    for (const [decoration, decorate] of Object.entries(decorations)) {
      const table = randomTable(random, columns);
      const text = decorate(await print(table));
      const {
        texts: [sent],
        values,
        mentions,
      } = rewriteTexts(policy, text);
      const shown = stripVTControlCharacters(sent);
      const cells = table.rows.flatMap((row) =>
        row.flatMap((value, at) => (table.kinds[at] ? [{ value, kind: table.kinds[at] }] : [])),
      );
      const back = replyOf(policy, { values, mentions }).filter(JSON.stringify({ text: sent }), {
        kind: "arguments",
        json: true,
        tool: "write",
      });
      const leaked = cells.filter(({ value }) => leaks(value, shown)).map(({ kind }) => kind);
      const returned: string = JSON.parse(back).text;
      const restored = returned === text;
      const respelled = !restored && unescaped(returned) === unescaped(text);
      yield { layout, decoration, values: cells.length, leaked, restored, respelled, sent };
    }
  }
}

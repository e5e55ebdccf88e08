import type { Trial, TrialResult } from "../../shared/api/playground.ts";
import type { Admin } from "../admin/admin.ts";
import { Failure } from "../failure.ts";
import { type Row, readRows } from "../input.ts";
import { counted, progress } from "../output.ts";

/** What a policy does with a call. It holds none of the call's text. */
export interface Outcome {
  verdict: string;
  cost: number;
  findings: string[];
}

export interface Comparison {
  total: number;
  changed: { line: number; before: Outcome; after: Outcome }[];
}

export interface Side {
  source: unknown;
  upstreams: string[];
}

const REQUEST_FIELDS = ["messages", "contents", "input", "prompt"];

function trialOf({ value, failure }: Row): Trial {
  const { text, body, upstream, path, profile, reply } = value as Trial;
  if (REQUEST_FIELDS.some((field) => field in value)) return { body: value };
  if (text !== undefined || body !== undefined) return { text, body, upstream, path, profile, reply };
  throw failure('it is not a call. Give a request to a model, {"text": "…"}, or {"upstream", "path", "body"}.');
}

async function run(tenant: Admin, trial: Trial, { source, upstreams }: Side): Promise<[Outcome, sent?: string]> {
  if (trial.upstream !== undefined && !upstreams.includes(trial.upstream)) {
    return [{ verdict: "no_such_upstream", cost: 0, findings: [] }];
  }
  const { verdict, cost, findings, sent } = await tenant.call<TrialResult>("POST", "/playground", {
    ...trial,
    policy: source,
  });
  const tallies = findings.map(
    ({ direction, type, action, count }) => `${direction === "reply" ? "reply " : ""}${type} ${action} x${count}`,
  );
  return [{ verdict, cost, findings: tallies.sort() }, sent];
}

/** Runs each call of a file under two policies, through the playground. */
export async function compareCalls(
  tenant: Admin,
  path: string,
  sides: [Side, Side],
  upstream?: string,
): Promise<Comparison> {
  const isKnown = (name: string): boolean => sides.some(({ upstreams }) => upstreams.includes(name));
  const usual = upstream ?? (isKnown("openai") ? "openai" : undefined);
  const comparison: Comparison = { total: 0, changed: [] };
  for await (const row of readRows(path)) {
    const trial = trialOf(row);
    trial.upstream ??= usual;
    if (trial.upstream === undefined) throw row.failure("it names no upstream. Add one, or give --upstream.");
    if (!isKnown(trial.upstream)) throw row.failure("neither policy has its upstream. Check the name.");
    const [before, after] = await Promise.all(sides.map((side) => run(tenant, trial, side))).catch((error) => {
      throw error instanceof Failure && error.kind === "failed" ? row.failure(error.message).because(error) : error;
    });
    if (JSON.stringify(before) !== JSON.stringify(after)) {
      comparison.changed.push({ line: row.line, before: before[0], after: after[0] });
    }
    progress(`Compared ${counted(++comparison.total, "call")}`);
  }
  return comparison;
}

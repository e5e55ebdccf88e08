import { Refusal } from "../../../shared/base/refusal.ts";
import type { Splitter } from "../../../shared/read/splitters.ts";
import { clearOrThrow } from "../../pipeline/disclose.ts";
import { newRows } from "../../pipeline/sources.ts";
import { requireText } from "../../platform/body.ts";
import { type Line, type Rewritten, readLine, writeLine } from "./line.ts";
import { aboutBatch } from "./purpose.ts";
import { rowName } from "./row.ts";
import { continuesRun, disclosureOf, firstRefused, sharesOf } from "./runs.ts";
import { type Chunks, groupsOf } from "./streams.ts";
import type { Transfer } from "./transfer.ts";

function throwAt(index: number, error: unknown): never {
  if (!(error instanceof Refusal)) throw error;
  throw new Refusal(error.code, `Request ${index + 1} of the batch: ${error.message}`, error.headers).because(error);
}

async function atLine<T>(index: number, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throwAt(index, error);
  }
}

async function rewriteRun(transfer: Transfer, run: readonly Line[]): Promise<Rewritten[]> {
  const { records } = transfer;
  const call = { ...records.next(), session: run[0].session };
  const cleared = await clearOrThrow(call, { ...disclosureOf(transfer, run), deferRecord: records.disclosing }).catch(
    async (error) => throwAt((await firstRefused(transfer, run)).index, error),
  );
  return Promise.all(
    sharesOf(cleared, run).map((share, at) => atLine(run[at].index, () => writeLine(transfer, run[at], share))),
  );
}

/** `first` is the index of the group's first line. */
async function rewriteGroup(transfer: Transfer, group: Uint8Array[], first: number): Promise<Rewritten[]> {
  const rewritten: Rewritten[] = [];
  const run: Line[] = [];
  for (const [at, bytes] of group.entries()) {
    if (transfer.call.client.cutOffBy) throw transfer.call.client.cutOffBy;
    const line = await atLine(first + at, () => readLine(transfer, requireText(bytes), first + at));
    const last = run.at(-1);
    if (last && !continuesRun(transfer, last, line)) rewritten.push(...(await rewriteRun(transfer, run.splice(0))));
    run.push(line);
  }
  return rewritten.concat(await rewriteRun(transfer, run));
}

/** Gives the requests of a batch as they may leave, a group at a time. By then its rows and its record are durable. */
export async function* rewriteRequests(
  transfer: Transfer,
  chunks: Chunks,
  splitter: Splitter,
): AsyncGenerator<string[]> {
  const { call, records } = transfer;
  const stash = `batch ${records.batchId}`;
  let count = 0;
  for await (const group of groupsOf(call.tenant.id, chunks, splitter)) {
    const lines = await rewriteGroup(transfer, group, count);
    const rows = lines.map(({ id, row }): [string, string] => [rowName(id, count++), JSON.stringify(row)]);
    transfer.rows ??= await newRows(call, stash, aboutBatch(call));
    transfer.link = { kind: "batch", stash };
    const [replaced] = await Promise.all([transfer.rows.put(rows), records.hold()]);
    if (replaced > 0) {
      throw new Refusal("invalid_request", `Two of the first ${count} requests have the same id. Give each its own.`);
    }
    yield lines.map(({ text }) => text);
  }
}

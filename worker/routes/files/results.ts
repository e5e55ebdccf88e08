import type { JsonNode } from "../../../shared/base/json/node.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { DAY_SECONDS } from "../../../shared/policy/common-schema.ts";
import type { Inner } from "../../../shared/protocols/files/api.ts";
import { around } from "../../../shared/protocols/files/shapes.ts";
import { unknownOperation } from "../../../shared/protocols/generic.ts";
import type { PendingWrite } from "../../../shared/reply/context.ts";
import { Reply, type ReplyShape } from "../../../shared/reply/reply.ts";
import { SEALED, TEXT } from "../../../shared/reply/use.ts";
import { ReplyValues } from "../../../shared/reply/values.ts";
import { stashNamed, stashObject } from "../../objects/stash/client.ts";
import type { Rows } from "../../objects/stash/rows-client.ts";
import { type CallContext, withNames } from "../../pipeline/context.ts";
import type { Cleared } from "../../pipeline/disclose.ts";
import { openRows, sourceOf } from "../../pipeline/sources.ts";
import { inspectWhole } from "../models/held-reply.ts";
import { unpackOptions } from "../models/packed-options.ts";
import { writePending } from "../models/pending-writes.ts";
import { inspectorsFor, turnOf } from "../models/relay.ts";
import { noteLastReply, replyContextOf } from "../models/reply.ts";
import type { Turn } from "../models/turn.ts";
import { withValues } from "../models/uploaded-files.ts";
import { type AboutBatch, withBatchPurpose } from "./purpose.ts";
import { type Row, rowName } from "./row.ts";
import type { Transfer } from "./transfer.ts";

/** Longer than providers keep results unless they are told to. */
const COUNTED_MS = 365 * DAY_SECONDS * 1000;

/** An error keeps its wording, as on any route. Gemini hands back the metadata that a request came with. */
function besideIn(line: JsonNode): ReplyShape {
  const { start = 0, end = 0 } = line.get("metadata") ?? {};
  return (member, reply) => reply.data(member, member.start >= start && member.end <= end ? TEXT : SEALED);
}

const becomes =
  (json: string | undefined): ReplyShape =>
  (node, reply) => {
    if (json !== undefined) reply.replace(node, json);
  };

/** The results of one batch on their way to a caller. Each gets back only what its own request held. */
export class BatchResults {
  readonly #transfer: Transfer;
  readonly #resource: string;
  readonly #rows: Rows | undefined;
  readonly #cleared: Cleared;
  #index = 0;
  /** The session of the last line that had one. */
  #session: Cleared | undefined;
  /** The lines in which values were restored. They are stored a group at a time. */
  readonly #restored: PendingWrite[] = [];

  private constructor(transfer: Transfer, call: CallContext, resource: string, rows?: Rows) {
    this.#resource = resource;
    this.#cleared = { ...transfer.cleared, call };
    this.#transfer = transfer;
    this.#rows = rows;
  }

  static async open(transfer: Transfer, resource: string): Promise<BatchResults> {
    const source = await sourceOf(transfer.call, transfer.place.route, resource);
    const { rows, subject, about } = (await openRows<AboutBatch>(transfer.call, source?.stash)) ?? {};
    const call = withBatchPurpose(transfer.cleared.call, about);
    // What the results leave behind is the subject's too, though the call that fetches them need not name one.
    const isUnnamed = subject !== undefined && call.subject === undefined;
    return new BatchResults(transfer, isUnnamed ? withNames(call, { subject }) : call, resource, rows);
  }

  /** Whether this caller sent the batch, and its values are still kept. */
  get isKnown(): boolean {
    return this.#rows !== undefined;
  }

  /** Takes the next results, in the provider's order. */
  async rewrite(lines: readonly JsonNode[]): Promise<string[]> {
    const { api } = this.#transfer.place;
    const first = this.#index;
    const names = lines.map((line) => rowName(api.idOf(line)?.string, this.#index++));
    const rows = this.#rows?.read(names);
    const texts: string[] = [];
    const counted = await this.#countedBefore();
    for (const [at, line] of lines.entries()) {
      const row = (await rows?.next())?.value;
      texts.push(await this.#rewriteLine(line, row === undefined ? undefined : JSON.parse(row), first + at >= counted));
    }
    if (this.#restored.length > 0)
      await writePending({ ...this.#transfer.turn, call: this.#cleared.call }, this.#restored);
    return texts;
  }

  /** How many of the results an earlier download has counted the tokens of. This one counts the rest of those it has taken. */
  #countedBefore(): Promise<number> {
    const { call, place } = this.#transfer;
    const stash = stashNamed(call.tenant, `counted ${place.route.name} ${this.#resource}`);
    return stashObject(call.env, stash).raiseCount(this.#index, call.at + COUNTED_MS);
  }

  async #clearedFor(row: Row | undefined): Promise<Cleared> {
    const cleared = this.#cleared;
    if (!row) return cleared;
    if (row.session === undefined) {
      const values = new ReplyValues();
      for (const packed of row.values) values.update(packed);
      return { ...cleared, decided: { ...cleared.decided, values, exposure: row.exposure } };
    }
    if (this.#session?.call.session !== row.session)
      this.#session = await this.#transfer.inSession({ ...cleared.call, session: row.session });
    return withValues({ ...this.#session, decided: { ...this.#session.decided, exposure: row.exposure } }, row.values);
  }

  async #rewriteLine(line: JsonNode, row: Row | undefined, countsTokens: boolean): Promise<string> {
    const { api, route } = this.#transfer.place;
    const cleared = await this.#clearedFor(row);
    const [id, inner] = [api.idOf(line), api.replyIn(line)];
    let body: string | undefined;
    try {
      body = inner && (await this.#rewriteReply(inner, cleared, row, countsTokens));
    } catch (error) {
      // What would have been a call's error becomes the result of this request alone.
      if (!(error instanceof Refusal) || error.status >= 500) throw error;
      cleared.call.recorder.refused(error);
      return JSON.stringify(api.failure(error, row?.id ?? id?.string));
    }
    const turn = turnOf(cleared, route, unknownOperation, {});
    const context = replyContextOf(turn);
    const original = row?.id === undefined ? undefined : JSON.stringify(row.id);
    const text = new Reply(context).rewrite(
      line,
      around(
        [
          [inner?.body, becomes(body)],
          [id, becomes(original)],
        ],
        besideIn(line),
      ),
    );
    cleared.call.recorder.foundInReply(context.tally.rows());
    await this.#store(turn, context.pendingWrites);
    return text;
  }

  async #rewriteReply(
    { body, path }: Inner,
    cleared: Cleared,
    row: Row | undefined,
    countsTokens: boolean,
  ): Promise<string> {
    const { route, protocol } = this.#transfer.place;
    const operation = protocol.operationFor("POST", path, new URLSearchParams());
    const turn = turnOf(cleared, route, operation, {
      ...(row && unpackOptions(row)),
      tokensIn: countsTokens ? (operation.tokensIn ?? protocol.tokensIn) : undefined,
    });
    const inspectors = operation.alwaysStreams ? [] : inspectorsFor(cleared, operation);
    if (inspectors.length > 0 || (turn.watcher && !operation.alwaysStreams))
      return inspectWhole(turn, inspectors, body.raw);

    const context = replyContextOf(turn);
    const reply = new Reply(context);
    context.counter.noteReply(body);
    const stream = operation.alwaysStreams ? operation.stream?.(reply) : undefined;
    const text = stream ? stream.push(body.raw) + stream.end() : reply.rewrite(body, operation.reply);
    await this.#store(turn, context.pendingWrites);
    noteLastReply(turn, context);
    return text;
  }

  async #store(turn: Turn, writes: PendingWrite[]): Promise<void> {
    for (const write of writes) if (write.kind === "line") this.#restored.push(write);
    const due = writes.filter(({ kind }) => kind !== "line");
    if (due.length > 0) await writePending(turn, due);
  }
}

import type { Refusal } from "../../../shared/base/refusal.ts";
import { openCall } from "../../pipeline/admit.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { putOnRecord } from "../../pipeline/disclose.ts";
import { finish, finishRefused } from "../../pipeline/finish.ts";

/** Adding to a record takes time by its length, and a session stores a copy of it with every decision. */
const VALUES_PER_RECORD = { alone: 1000, inSession: 100 };
const USES_PER_RECORD = 1000;
const ACCEPTED = 202;

/**
 * The audit records of one batch. One record cannot hold all of its values in memory, and a search must find each. So when the
 * call's own record is full, the lines go on in further ones, whose ids end in -2, -3 and so on.
 */
export class BatchRecords {
  readonly batchId: string;
  /** Whether the call has turned out to be a batch. */
  hasLines = false;
  readonly #own: CallContext;
  #current: CallContext;
  #count = 1;
  /** The further records that are still open. */
  #open: CallContext[] = [];
  readonly #disclosing = new Map<CallContext["recorder"], CallContext>();

  constructor(call: CallContext) {
    this.batchId = call.requestId;
    this.#own = call;
    this.#current = call;
  }

  /** The call under which the next lines go. */
  next(): CallContext {
    const own = this.#own;
    this.hasLines = true;
    const limit = own.session === undefined ? VALUES_PER_RECORD.alone : VALUES_PER_RECORD.inSession;
    const { values, evidence = [] } = this.#current.recorder.record;
    if (values.length < limit && evidence.length < USES_PER_RECORD) return this.#current;
    const { requestId, recorder } = openCall(own, own, `${own.requestId}-${++this.#count}`);
    const { upstream, operation, session, subject, purpose } = own.recorder.record;
    recorder.describe({ upstream, operation, session, subject, purpose });
    this.#current = { ...own, requestId, recorder };
    this.#open.push(this.#current);
    return this.#current;
  }

  /** Notes that a line gives a value away. */
  readonly disclosing = (call: CallContext): void => {
    this.#disclosing.set(call.recorder, call);
  };

  /** Has the log hold what the lines so far give away, before they leave. */
  async hold(): Promise<void> {
    await Promise.all([...this.#disclosing.values()].map(putOnRecord));
    this.#disclosing.clear();
  }

  /** The lines so far are on their way. */
  sent(): void {
    for (const { recorder } of this.#open) recorder.left();
    for (const call of this.#open) if (call !== this.#current) finish(call, "completed", ACCEPTED);
    this.#open = this.#open.filter((call) => call === this.#current);
  }

  /** Ends the further records. The call's own ends with its reply. */
  end(refusal?: Refusal): void {
    for (const call of this.#open.splice(0)) {
      if (refusal) finishRefused(call, refusal);
      else finish(call, "completed", ACCEPTED);
    }
  }
}

import type { CollectorStatus } from "../../../shared/api/audit.ts";
import { otlpLogsOf } from "../../../shared/features/audit/otlp-logs.ts";
import type { Tenant } from "../tenant/caller.ts";
import { recordIn } from "./log.ts";
import type { Shard } from "./shard.ts";

/** How long records gather before they are pushed. */
export const PUSH_DELAY_MS = 2000;
const MAX_RETRY_DELAY_MS = 5 * 60_000;
const TIMEOUT_MS = 10_000;
const PAGES_PER_TURN = 10;
const KEY = "pushed:v1";

interface Progress {
  /** The collector has taken the chain up to here. */
  seq: number;
  failures: number;
  fault?: string;
}

/** Sends one request, and says what went wrong, if anything did. The runtime's own words could hold the URL. */
async function post({ policy, credentials }: Tenant, body: object): Promise<string | undefined> {
  const { url, credential, header } = policy.settings.audit.collector ?? { url: "" };
  const headers = new Headers({ "content-type": "application/json" });
  if (credential !== undefined) {
    const secret = credentials.get(credential);
    if (secret === undefined) return `The credential ${credential} has not been stored.`;
    headers.set(header ?? "authorization", header ? secret : `Bearer ${secret}`);
  }
  const request = { method: "POST", headers, body: JSON.stringify(body), signal: AbortSignal.timeout(TIMEOUT_MS) };
  return fetch(url, { ...request, redirect: "manual" }).then(
    async (response) => {
      await response.body?.cancel();
      return response.ok ? undefined : `The collector answered with ${response.status}.`;
    },
    () => "The collector could not be reached.",
  );
}

/** Pushes a shard's chain to the tenant's collector. The chain is the queue: a mark moves along it as pages are taken. */
export class Collector {
  readonly #store: SyncKvStorage;
  readonly #shard: Shard;

  constructor(store: SyncKvStorage, shard: Shard) {
    this.#store = store;
    this.#shard = shard;
  }

  get #progress(): Progress {
    return this.#store.get<Progress>(KEY) ?? { seq: 0, failures: 0 };
  }

  get isFailing(): boolean {
    return this.#progress.failures > 0;
  }

  status(): CollectorStatus {
    const { start, head } = this.#shard.log.ends();
    const { seq, fault } = this.#progress;
    return { waiting: head.seq - Math.max(seq, start.seq), fault };
  }

  /** Returns how soon to push again, unless nothing is waiting. */
  async push(tenant: Tenant): Promise<number | undefined> {
    const { log, name } = this.#shard;
    for (let page = 0; page < PAGES_PER_TURN; page++) {
      const { seq, failures } = this.#progress;
      const rows = log.after(seq);
      if (rows.length === 0) return undefined;
      const entries = rows.flatMap((row) => {
        const record = recordIn(row);
        return record ? { shard: name.shard, seq: row.seq, hash: row.hash, record } : [];
      });
      const fault = await post(tenant, otlpLogsOf(tenant.id, entries));
      const progress = fault ? { seq, failures: failures + 1, fault } : { seq: rows[rows.length - 1].seq, failures: 0 };
      this.#store.put<Progress>(KEY, progress);
      if (fault) return Math.min(PUSH_DELAY_MS * 2 ** failures, MAX_RETRY_DELAY_MS);
    }
    return 0;
  }
}

import type { AuditPage, Verification } from "../../../shared/api/audit.ts";
import { type ChainEnds, type ChainProblem, isSigned, type Link } from "../../../shared/features/audit/chain.ts";
import { type AuditEntry, type AuditRecord, SHARD_COUNT } from "../../../shared/features/audit/entry.ts";
import { endsLine } from "../../../shared/features/audit/export.ts";
import type { Env } from "../../platform/env.ts";
import type { Client } from "../../platform/rpc.ts";
import type { Account } from "../tenant/account.ts";
import { tenantObject } from "../tenant/client.ts";
import type { AuditObject, Verified } from "./audit-object.ts";
import { auditObject, type ShardName, shardFor, shardsOf } from "./client.ts";
import { type Row, recordIn } from "./log.ts";
import type { RecordSearch } from "./search-index.ts";
import { flushRecords } from "./writer.ts";

const MAX_PAGE_CHARS = 4_000_000;

/** Every shard that may hold records, once this isolate's own have reached them. */
async function shardsInUse(env: Env, tenant: string): Promise<ShardName[]> {
  await flushRecords(env, tenant);
  const first = shardsOf(tenant);
  const added = await auditObject(env, first[0]).addedShards();
  return [...first, ...added.map((shard) => ({ tenant, shard }))];
}

export async function askShards<T>(
  env: Env,
  tenant: string,
  ask: (object: Client<AuditObject>, name: ShardName) => Promise<T>,
): Promise<T[]> {
  return Promise.all((await shardsInUse(env, tenant)).map((name) => ask(auditObject(env, name), name)));
}

/** One shard's results, read as they are needed. */
interface Feed {
  name: ShardName;
  rows: Row[];
  /** What to ask for next, while there may be more. */
  search?: RecordSearch;
}

/** Merges the shards' results by position. Each is asked for its likely share, and again only if that runs out. */
export async function findRecords(env: Env, tenant: string, search: RecordSearch): Promise<AuditPage<AuditRecord>> {
  const [session] = [search.keys.session ?? []].flat();
  const names = (await shardsInUse(env, tenant)).filter(
    ({ shard }) => session === undefined || shard % SHARD_COUNT === shardFor(session),
  );
  const share = Math.ceil(Math.min(1, 1.5 / names.length) * search.limit) + 1;
  let feeds: Feed[] = names.map((name) => ({ name, search: { ...search, limit: share }, rows: [] }));
  const direction = search.order === "newest" ? -1 : 1;
  const entries: AuditEntry[] = [];
  for (let chars = 0; ; ) {
    await Promise.all(feeds.map((feed) => refill(env, feed)));
    feeds = feeds.filter(({ rows }) => rows.length > 0);
    if (feeds.length === 0) return { entries };
    const next = feeds.reduce((a, b) => (direction * (a.rows[0].position - b.rows[0].position) < 0 ? a : b));
    const [row] = next.rows.splice(0, 1);
    if (entries.length === search.limit || chars > MAX_PAGE_CHARS) return { entries, cursor: `${row.position}` };
    const record = recordIn(row);
    if (record) entries.push({ shard: next.name.shard, seq: row.seq, hash: row.hash, record });
    chars += row.json.length;
  }
}

async function refill(env: Env, feed: Feed): Promise<void> {
  while (feed.rows.length === 0 && feed.search) {
    const { name, search } = feed;
    const { rows, next } = await auditObject(env, name).find(name, search);
    feed.rows = rows;
    feed.search = next === undefined ? undefined : { ...search, [search.order === "newest" ? "high" : "low"]: next };
  }
}

export async function verifyLog(env: Env, account: Account, exported: ChainEnds[]): Promise<Verification> {
  const genuine = exported.filter((ends) => ends.tenant === account.id && isSigned(account.keys, ends));
  const shards = await askShards(env, account.id, async (object, name) => {
    const witnessed = await tenantObject(env, account.id).witnessed(name.shard);
    const seen: Link[] = genuine.filter(({ shard }) => shard === name.shard).map(({ head }) => head);
    if (witnessed) seen.push(witnessed);
    const turns: Verified[] = [];
    do turns.push(await object.verify(name, seen, turns.at(-1)?.next));
    while (turns.at(-1)?.next);
    return turns;
  });
  const turns = shards.flat();
  const forged = exported.filter((ends) => !genuine.includes(ends)).map(notGenuine);
  const problems = [...forged, ...turns.flatMap(({ problems }) => problems)];
  return { ok: problems.length === 0, records: turns.reduce((sum, { records }) => sum + records, 0), problems };
}

const notGenuine = ({ shard, head }: ChainEnds): ChainProblem => ({
  shard,
  seq: head.seq,
  kind: "forged",
  message: "The ends given for this shard were not signed by this tenant's log.",
});

/** The log as it stands now, read no faster than the client takes it. */
export async function exportLog(env: Env, tenant: string): Promise<ReadableStream<Uint8Array>> {
  const chains = await askShards<ChainEnds>(env, tenant, (object, name) => object.ends(name));
  async function* pages(): AsyncGenerator<string> {
    for (const ends of chains) {
      yield endsLine(ends);
      const name = { tenant, shard: ends.shard };
      for (let after = ends.start.seq; after < ends.head.seq; ) {
        const { text, seq } = await auditObject(env, name).lines(name, after, ends.head.seq);
        yield text;
        after = seq;
      }
    }
  }
  const source = pages();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await source.next();
      if (done) controller.close();
      else controller.enqueue(new TextEncoder().encode(value));
    },
  });
}

import type * as z from "zod";
import type { AuditPage, auditQuerySchema } from "../../../shared/api/audit.ts";
import { refOf } from "../../../shared/base/crypto.ts";
import { LISTING_MS } from "../../../shared/decide/resent.ts";
import { valueRefs } from "../../../shared/decide/value-refs.ts";
import { type AuditRecord, isChange } from "../../../shared/features/audit/entry.ts";
import { type Listings, matchesIn } from "../../../shared/features/audit/flows.ts";
import { POSITIONS_PER_MS } from "../../objects/audit/log.ts";
import { askShards, findRecords } from "../../objects/audit/reader.ts";
import type { IndexKeys, RecordSearch } from "../../objects/audit/search-index.ts";
import type { Account } from "../../objects/tenant/account.ts";
import type { Env } from "../../platform/env.ts";

type Query = z.output<typeof auditQuerySchema>;

function boundsOf({ from = 0, to, order, cursor }: Query): Pick<RecordSearch, "low" | "high"> {
  let low = from * POSITIONS_PER_MS;
  let high = to === undefined ? Number.MAX_SAFE_INTEGER : to * POSITIONS_PER_MS - 1;
  if (cursor && order === "newest") high = Math.min(high, Number(cursor));
  if (cursor && order === "oldest") low = Math.max(low, Number(cursor));
  return { low, high };
}

/** What a filter and its twin with `Ref` ask for. A record must match both. */
const refsFor = ({ keys }: Account, query: Query, kind: "session" | "subject"): string[] =>
  [query[kind] && refOf(keys, kind, query[kind]), query[`${kind}Ref`]].filter((ref) => ref !== undefined);

/** Finds the records that a query asks for. One that names a value also says what became of it in each. */
export async function searchLog(env: Env, account: Account, query: Query): Promise<AuditPage<AuditRecord>> {
  const { kind, request, verdict, result, key, upstream, trace, purpose, value, valueRef, order, limit } = query;
  const { low, high } = boundsOf(query);
  const keys = { kind, request, verdict, key, upstream, trace, session: refsFor(account, query, "session") };
  const anyOf: IndexKeys[] =
    purpose === undefined ? [] : [{ purpose: [purpose, refOf(account.keys, "term", purpose)] }];

  // A session may name its subject only after its first calls.
  const subjects = refsFor(account, query, "subject");
  for (const subject of subjects) {
    const sessions = await askShards(env, account.id, (object, name) => object.sessionsOf(name, subject));
    anyOf.push({ subject, session: sessions.flat() });
  }

  const values = [value && valueRefs(account.keys, value), valueRef && [valueRef]].filter(Array.isArray) as string[][];
  const listings: Listings = {};
  for (const refs of values) {
    const margin = LISTING_MS * POSITIONS_PER_MS;
    const reach = { low: Math.max(0, low - margin), high: Math.min(high + margin, Number.MAX_SAFE_INTEGER) };
    const found = await askShards<Listings>(env, account.id, (object, name) => object.listings(name, refs, reach));
    Object.assign(listings, ...found);
    anyOf.push({ value: refs, listedIn: found.flatMap(Object.keys) });
  }

  const page = await findRecords(env, account.id, {
    keys,
    anyOf,
    result,
    subject: subjects[0],
    withParts: values.length > 0,
    low,
    high,
    order,
    limit,
  });
  for (const entry of values.length > 0 ? page.entries : []) {
    if (!isChange(entry.record)) entry.matches = matchesIn(entry.record, values[0], listings);
  }
  return page;
}

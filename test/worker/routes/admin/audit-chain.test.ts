import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { nextLink } from "../../../../shared/features/audit/chain.ts";
import { checkExport } from "../../../../shared/features/audit/export.ts";
import { startService } from "./service.ts";

const DAY = 86_400_000;

let service;
beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.dispose());

/** A tenant with ten calls in one shard, made a day apart, and the means to alter that shard's storage. */
async function logged() {
  const tenant = await service.tenant();
  const add = (days) =>
    tenant.probe("append", { records: days.map((n) => ({ session: "s", at: Date.now() - n * DAY })) });
  const find = async () => (await tenant.admin("POST", "/audit/query", { session: "s" })).body.entries;
  await add([9.5, 8.5, 7.5, 6.5, 5.5, 4.5, 3.5, 2.5, 1.5, 0.5]);
  const [{ shard, seq: last }] = await find();
  const run = async (method, ...args) => (await tenant.probe("shards", { shard, method, args }))[0];
  const verify = async (body = {}) => (await tenant.admin("POST", "/audit/verify", body)).body;
  const problems = async (body = {}) => (await verify(body)).problems.map(({ kind, seq }) => [kind, seq]);
  const lines = async () => (await tenant.admin("GET", "/audit/export")).body.trimEnd().split("\n");
  return { tenant, add, find, shard, last, run, verify, problems, lines };
}

const edit = (seq) => `UPDATE records_v1 SET json = replace(json, 'allowed', 'blocked') WHERE seq = ${seq}`;

describe("verification", () => {
  it("passes an untouched log", async () => {
    expect(await (await logged()).verify()).toEqual({ ok: true, records: 13, problems: [] });
  });

  it("follows a chain that takes several turns, as does an export", async () => {
    const { tenant, run, last, verify, problems, lines } = await logged();
    await tenant.probe("append", { records: Array(200).fill({ session: "s", code: "x".repeat(64_000) }) });
    expect(await verify()).toEqual({ ok: true, records: 213, problems: [] });
    await run("sql", edit(last + 199));
    expect(await problems()).toEqual([["edited", last + 199]]);
    expect(await checkExport(await lines())).toMatchObject({ records: 213, problems: [{ seq: last + 199 }] });
    const { entries, cursor } = (await tenant.admin("POST", "/audit/query", { limit: 1000 })).body;
    expect([entries.length < 100, typeof cursor]).toEqual([true, "string"]);
  });

  it("finds an edit, a gap, a damaged row and a cut tail, and logging goes on", async () => {
    const { run, last, problems, add, find } = await logged();
    await run("sql", edit(last - 8));
    await run("sql", `UPDATE records_v1 SET json = '{' WHERE seq = ${last - 3}`);
    await run("sql", `DELETE FROM records_v1 WHERE seq IN (${last - 6}, ${last - 1}, ${last})`);
    const earlier = [
      ["edited", last - 8],
      ["gap", last - 6],
      ["edited", last - 3],
    ];
    expect(await problems()).toEqual([...earlier, ["cut", last - 1]]);
    await add([0]);
    expect(await problems()).toEqual([...earlier, ["gap", last - 1]]);
    expect(await find()).toHaveLength(7);
  });

  it("finds an edit whose hashes were recomputed, with the ends or without", async () => {
    const { run, last, problems, add } = await logged();
    await run("sql", edit(last));
    const [before, edited] = await run("sql", `SELECT * FROM records_v1 WHERE seq >= ${last - 1}`);
    const head = nextLink(before, edited.json);
    await run("sql", `UPDATE records_v1 SET hash = '${head.hash}' WHERE seq = ${last}`);
    expect(await problems()).toEqual([["edited", last]]);
    await run("store", "ends", { ...(await run("store", "ends")), head });
    await add([0]);
    expect(await problems()).toEqual([["forged", last + 1]]);
  });

  it("finds a shard put back to an earlier state, even after it has grown again", async () => {
    const { run, last, problems, add } = await logged();
    const ends = await run("store", "ends");
    await add([0]);
    await run("upkeep");
    await run("sql", `DELETE FROM records_v1 WHERE seq > ${last}`);
    await run("store", "ends", ends);
    await add([0, 0]);
    await run("upkeep");
    expect(await problems()).toEqual([["cut", last + 1]]);
  });
});

describe("retention", () => {
  /** As `logged`, without the tenant's own changes of today ahead of the calls in the chain. */
  async function expiring() {
    for (;;) {
      const log = await logged();
      if (log.last !== 10) continue;
      await log.tenant.admin("POST", "/policy", { policy: { audit: { retentionDays: 6 } } });
      return log;
    }
  }

  it("removes expired records with their totals, and the rest still verifies", async () => {
    const { tenant, run, find, problems, lines } = await expiring();
    await run("upkeep");
    expect((await find()).map(({ seq }) => seq)).toEqual([10, 9, 8, 7, 6, 5]);
    expect((await tenant.admin("GET", `/usage?interval=hour&from=${Date.now() - 20 * DAY}`)).body.calls).toBe(6);
    expect(await problems()).toEqual([]);
    expect((await checkExport(await lines())).problems).toEqual([]);
    await run("sql", "DELETE FROM records_v1 WHERE seq = 5");
    expect(await problems()).toEqual([["gap", 5]]);
  });

  it("runs by alarm", async () => {
    const { add, find } = await expiring();
    await add([7]);
    await expect.poll(async () => (await find()).map(({ seq }) => seq), { timeout: 10_000 }).not.toContain(1);
  });

  it("cannot be used to bury a record by making it look old", async () => {
    const { run, problems } = await expiring();
    await run("sql", "UPDATE records_v1 SET json = json_set(json, '$.at', 1) WHERE seq = 5");
    await run("upkeep");
    expect((await problems()).map(([kind]) => kind)).toEqual(["forged"]);
  });
});

describe("an export", () => {
  it("checks out by itself and against the Worker, also as an editor saves it", async () => {
    const { lines, verify } = await logged();
    const saved = (await lines()).map((line, index) => `${index ? "" : "\uFEFF"}${line}\r`);
    const { ends, ...check } = await checkExport([...saved, ""]);
    expect(check).toEqual({ records: 13, problems: [], unreadableLines: [] });
    expect((await verify({ ends })).ok).toBe(true);
  });

  it("shows any line that is edited, dropped or doubled", async () => {
    const lines = await (await logged()).lines();
    const isSound = async (changed) => {
      const { problems, unreadableLines } = await checkExport(changed);
      return problems.length + unreadableLines.length === 0;
    };
    for (const [index, line] of lines.entries()) {
      expect(await isSound(lines.toSpliced(index, 1))).toBe(false);
      expect(await isSound(lines.toSpliced(index, 0, line))).toBe(false);
      expect(await isSound(lines.with(index, line.replace(/"(at|seq)":/, "$&1")))).toBe(false);
    }
  });

  it("with ends moved to hide a cut is refused by the Worker", async () => {
    const { lines, shard, problems } = await logged();
    const ends = (await checkExport(await lines())).ends[shard];
    expect(await problems({ ends: [{ ...ends, head: ends.start }] })).toEqual([["forged", 0]]);
  });
});

// Has release 0.1.0 write the fixture: npx tsx test/upgrade/write.ts CHECKOUT, where CHECKOUT is 5df2dc6, installed.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { packState, saveRecording } from "./fixture.ts";
import { Gateway, type Headers } from "./gateway.ts";
import * as scenes from "./scenes.ts";

/** Stored alarms ring by the real clock, so the fixture is dated where none of them comes due. */
const FIRST_DAY = Date.parse("2100-01-04T09:00:00Z");
const HOUR_MS = 3_600_000;
/** Time enough for the first scenes and a restart. */
const FIRST_ALARMS_MS = 25_000;

assert(process.argv[2], "Give the path of a checkout of the release.");
const release = resolve(process.argv[2]);
const { startRuntime } = await import(join(release, "test/support/runtime.ts"));
const folder = mkdtempSync(join(tmpdir(), "weir-fixture-"));
const gateway = new Gateway();
let aheadMs = FIRST_DAY - Date.now();

async function run(checkout: string, clock: Headers, work: () => Promise<void>): Promise<void> {
  await gateway.start(startRuntime, checkout, folder, { CLOCK_AHEAD_MS: `${aheadMs}`, ALARMS_AHEAD_MS: "0", ...clock });
  await work().finally(() => gateway.runtime.dispose());
}

/** Ciphertext does not compress, so a value that filled a real row would add megabytes to the fixture. */
function releaseWithShortRows(): string {
  const copy = join(folder, "short-rows");
  for (const name of ["worker", "shared", "rules", "dist", "wrangler.toml", "package.json", "tsconfig.json"])
    cpSync(join(release, name), join(copy, name), { recursive: true });
  symlinkSync(join(release, "node_modules"), join(copy, "node_modules"));
  for (const name of ["sessions/journal.ts", "evidence/shelf.ts", "tenants/policy-versions.ts"]) {
    const path = join(copy, "worker", name);
    const source = readFileSync(path, "utf8");
    const changed = source.replace(/const PART_BYTES = .*;/, "const PART_BYTES = 200;");
    assert.notEqual(changed, source);
    writeFileSync(path, changed);
  }
  return copy;
}

/** This also delivers the records that the isolate holds, and has each chain's head witnessed. */
async function verify(): Promise<void> {
  for (const tenant of ["shop", "clinic"]) assert((await gateway.admin("POST", `${tenant}/audit/verify`, {})).ok);
}

/** What the admin API says of the finished state. */
async function readEverything() {
  const reads: object[] = [];
  const read = async (name: string, path: string, body?: object, pick = (answer: any) => answer) => {
    const method = body ? "POST" : "GET";
    reads.push({ name, method, path, body, answer: pick(await gateway.admin(method, path, body)) });
  };
  const readByRef = async (tenant: string, kind: string, id: string, part = "") => {
    const refs = await gateway.admin("POST", `${tenant}/refs`, { [kind]: id });
    await read(`${kind} ${id}${part}`, `${tenant}/${kind}s/${refs[kind]}${part}`);
  };
  for (const tenant of ["shop", "clinic"]) {
    for (const part of ["", "/keys", "/credentials", "/policy/versions", "/usage/sessions"])
      await read(tenant + part, tenant + part);
    await read(`${tenant}/usage`, `${tenant}/usage`, undefined, ({ calls, cost, by }) => ({
      calls,
      cost,
      by: { verdict: by.verdict, type: by.type },
    }));
  }
  for (const path of ["shop/policy/versions/1", "shop/policy/versions/2", "shop/policy", "clinic/policy/versions/2"])
    await read(path, path);
  for (const path of ["clinic/approvals?status=all", "clinic/samples", "clinic/evidence/report"])
    await read(path, path);
  for (const id of ["chat", "responses", "anthropic", "gemini", "tools", "closed", "frozen"])
    await readByRef("shop", "session", id);
  for (const id of ["maria", "siobhan"]) await readByRef("shop", "subject", id);
  await readByRef("clinic", "session", "used");
  await readByRef("clinic", "subject", "patient-used");
  for (const id of ["visit", "rows"]) await readByRef("clinic", "session", id, "/evidence");
  for (const id of ["member-diet", "member-sleep"]) await readByRef("clinic", "subject", id, "/consents");
  await read("the trail of evidence", "clinic/evidence/trail", { evidence: "injury" });
  await read("the records of a session", "shop/audit/query", { session: "tools" });
  return reads;
}

async function searchAudit() {
  const values = [
    "Maria Okafor",
    "Siobhan.OBrien@larkfield.example",
    "+1 415 555 0132",
    "17 Quarry Road, Leeds LS6 2AB",
  ];
  const queries = [
    ...values.map((value) => ({ value })),
    { session: "chat" },
    { subject: "maria" },
    { kind: "change" },
  ];
  const searches: object[] = [];
  for (const query of queries) {
    const { entries } = await gateway.admin("POST", "shop/audit/query", query);
    assert(entries.length > 0, JSON.stringify(query));
    searches.push({ query, hashes: entries.map(({ hash }) => hash) });
  }
  return searches;
}

const recording: any = {};
try {
  // The first turns are an hour older than the rest, and their alarms have passed their audit copies on.
  const alarmsAt = Date.now() + FIRST_ALARMS_MS;
  await run(release, { ALARMS_AT: `${alarmsAt}` }, async () => {
    recording.generatedKeyBytes = await scenes.tenants(gateway);
    await scenes.openConversations(gateway);
    await verify();
  });
  assert(Date.now() < alarmsAt, "The first scenes took too long.");
  aheadMs += HOUR_MS;
  await run(release, {}, async () => {
    await sleep(alarmsAt + 3000 - Date.now());
    await scenes.laterPolicies(gateway);
    recording.conversations = await scenes.continueConversations(gateway);
    recording.toolsAndMemory = await scenes.toolsAndMemory(gateway);
    recording.storedReply = await scenes.storedReply(gateway);
    recording.signedReasoning = await scenes.signedReasoning(gateway);
    recording.endedSessions = await scenes.endedSessions(gateway);
    recording.overruns = await scenes.overruns(gateway);
    recording.evidence = await scenes.evidence(gateway);
    await verify();
  });
  await run(releaseWithShortRows(), {}, async () => {
    recording.severalRows = await scenes.severalRows(gateway);
    await verify();
  });
  await run(release, {}, async () => {
    await scenes.useUpRate(gateway);
    await verify();
    recording.reads = await readEverything();
    recording.searches = await searchAudit();
    const lines = (await gateway.admin("GET", "shop/audit/export"))
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    recording.ends = lines.flatMap(({ ends }) => ends ?? []);
    recording.records = lines.length - recording.ends.length;
    recording.lastCall = await scenes.lastCall(gateway);
  });
  packState(join(folder, "state"));
  saveRecording({ stoppedAt: Date.now() + aheadMs, ...recording });
} finally {
  rmSync(folder, { recursive: true });
}

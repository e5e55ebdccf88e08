import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { Checks } from "./checks.ts";
import { emailOf, evidenceOf, LAST_WORDS, newSecret, phoneOf } from "./planted.ts";
import { ROUTES } from "./routes.ts";
import type { Call } from "./traffic.ts";

const STREAMS = ROUTES.filter(({ kind, ending }) => kind === "model" && ending);
const first: Call = {
  number: 0,
  route: STREAMS[0],
  tenant: 0,
  key: 0,
  session: "a",
  subject: "ada",
  faultAt: 0,
  startedAt: 0,
};
const TENANTS = [0, 1].map((index) => ({ credential: `credential-${index}`, keys: [`key-${index}`] }));

/** The checks that fail. */
function failing(judge: (checks: Checks) => void, calls = [first]): string[] {
  const checks = new Checks(calls, TENANTS);
  judge(checks);
  return Object.entries(checks.violations).flatMap(([check, found]) => (found.length > 0 ? [check] : []));
}

/** A second call gets a stream that says `text`, or only its first `events`. */
function hearing(text: string, differences: Partial<Call>, events?: number): string[] {
  const call = { ...first, number: 1, ...differences };
  const body = (call.route.answer(text, 1) as string[]).slice(0, events).join("");
  return failing((checks) => checks.clientGot(call, { status: 200, headers: "", body, end: "ended" }), [first, call]);
}

const whole = (more = "") => `${phoneOf(1)} ${more} ${LAST_WORDS}`;

it.each(STREAMS)("sees a value that went to the wrong caller, in pieces: $name", (route) => {
  expect(hearing(whole(phoneOf(0)), { route })).toEqual([]);
  for (const other of [{ key: 1 }, { tenant: 1 }, { session: "b" }, { session: undefined }]) {
    expect(hearing(whole(phoneOf(0)), { route, ...other })).toEqual(["wrong caller"]);
  }
  expect(hearing(whole(newSecret()), { route })).toEqual(["leak"]);
});

it.each(STREAMS)("sees a broken stream that looks finished, or ends with no error: $name", (route) => {
  expect(hearing(phoneOf(1), { route })).toEqual(["false ending"]);
  expect(hearing(whole(), { route, fault: "garbage" })).toEqual(["false ending"]);
  expect(hearing(whole(), { route }, 2)).toEqual(["false ending"]);
});

it("sees another tenant's credential at an upstream", () => {
  expect(failing((checks) => checks.upstreamGot(first, "credential-0"))).toEqual([]);
  expect(failing((checks) => checks.upstreamGot(first, "credential-1"))).toEqual(["leak"]);
});

it("sees a subject's overrun when every session is within its own budget", () => {
  const spend = (sessions: number) => (checks: Checks) => {
    for (let index = 0; index < sessions; index++) checks.upstreamGot({ ...first, session: `${index}` }, emailOf(0, 0));
  };
  expect(failing(spend(30))).toEqual([]);
  expect(failing(spend(31))).toEqual(["overrun"]);
});

it("sees a canary in the log, or in a file in either encoding", () => {
  const folder = mkdtempSync(join(tmpdir(), "weir-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  expect(failing((checks) => checks.atRest(folder, ["All is well"]))).toEqual([]);
  expect(failing((checks) => checks.atRest(folder, [`valuex${Buffer.from("Ha9w9xa").toString("hex")}`]))).toEqual([]);
  expect(failing((checks) => checks.atRest(folder, [emailOf(0, 0)]))).toEqual(["at rest"]);
  for (const encoding of ["utf8", "utf16le"] as const) {
    writeFileSync(join(folder, "state"), phoneOf(0), encoding);
    expect(failing((checks) => checks.atRest(folder, []))).toEqual(["at rest"]);
  }
});

it("sees an audit log that does not verify, or is empty", () => {
  expect(failing((checks) => checks.audited({ ok: true, records: 1 }))).toEqual([]);
  expect(failing((checks) => checks.audited({ ok: false, records: 1 }))).toEqual(["audit"]);
  expect(failing((checks) => checks.audited({ ok: true, records: 0 }))).toEqual(["audit"]);
});

it("sees evidence at an upstream", () => {
  expect(failing((checks) => checks.upstreamGot(first, evidenceOf(0)))).toEqual(["leak"]);
});

it("sees a value in the samples that an erasure should have taken", () => {
  const erasedFrom = (beganAt: number) => (checks: Checks) => {
    checks.erased(first, beganAt, beganAt + 1);
    checks.sampled(emailOf(0, 0));
  };
  expect(failing(erasedFrom(1), [{ ...first, endedAt: 2 }])).toEqual([]);
  expect(failing(erasedFrom(3), [{ ...first, endedAt: 2 }])).toEqual(["not erased"]);
});

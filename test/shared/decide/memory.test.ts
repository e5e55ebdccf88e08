import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, it } from "vitest";
import { decide } from "../../../shared/decide/decide.ts";
import { SessionState } from "../../../shared/decide/state.ts";
import { effectivePolicyFor } from "../../../shared/policy/effective.ts";
import { ReplyValues } from "../../../shared/reply/values.ts";
import { policyOf } from "../support.ts";
import { customerSegments } from "./customers.ts";
import { KEYS, MODEL } from "./support.ts";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

function liveBytes(): number {
  collectGarbage();
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

function measureOnce<T extends { bytes: number }>(make: () => T): { live: number; stated: number } {
  const before = liveBytes();
  const copies = [make(), make(), make()];
  return { live: (liveBytes() - before) / copies.length, stated: copies[0].bytes };
}

/** The median, since V8 may let go of something older in the middle of any one measurement. */
function measure<T extends { bytes: number }>(make: () => T): { live: number; stated: number } {
  make();
  return Array.from({ length: 3 }, () => measureOnce(make)).sort((a, b) => a.live - b.live)[1];
}

const CUSTOMERS = 2000;

function decideTable(): Buffer[] {
  const draft = new SessionState().draft();
  const policy = effectivePolicyFor(policyOf(), { ...MODEL, history: true }, {});
  const passages = [{ id: "p", origin: "user" as const, rules: "", segments: customerSegments(CUSTOMERS) }];
  const { decision } = decide(draft, { keyId: "k", policy, passages, scope: "s", inSession: true }, KEYS);
  return [draft.changes, decision.kind === "passed" && decision.replyValues].map((each) =>
    Buffer.from(JSON.stringify(each)),
  );
}

const [changes, replyValues] = decideTable();

it("a session and its reply values say what they hold, which is little for each customer", () => {
  const session = measure(() => {
    const state = new SessionState();
    for (const change of JSON.parse(changes.toString())) state.apply(change);
    return state;
  });
  const reply = measure(() => new ReplyValues(JSON.parse(replyValues.toString())));

  for (const { live, stated } of [session, reply])
    expect(Math.abs(stated / live - 1), `${stated} of ${live}`).toBeLessThan(0.25);
  expect(session.live / CUSTOMERS).toBeLessThan(1700);
  expect(reply.live / CUSTOMERS).toBeLessThan(800);
});

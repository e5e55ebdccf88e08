import { expect, it } from "vitest";
import { Accounts } from "./accounts.ts";
import type { Reply } from "./client.ts";
import { emailOf } from "./planted.ts";
import { ROUTES } from "./routes.ts";
import type { Call } from "./traffic.ts";

const ANSWERED: Reply = { status: 200, headers: "x-weir-cost\n0", body: "", end: "ended" };
const DOWN: Reply = { ...ANSWERED, status: 503 };
const LEFT: Reply = { status: 0, headers: "", body: "", end: "left" };

it.each<[string, boolean, any]>([
  ["on record", false, { records: 1, sent: emailOf(7, 0) }],
  ["on record 2 times", true, { records: 2 }],
  ["no reason is known", true, {}],
  ["no reason is known", true, { reply: DOWN }],
  ["failed before its key was known", false, { reply: { ...DOWN, headers: "" } }],
  ["killed, having disclosed nothing", false, { kill: "during" }],
  ["no reason is known", true, { kill: "after" }],
  ["its value reached an upstream", true, { kill: "during", sent: emailOf(7, 0) }],
  ["its value reached an upstream", true, { kill: "during", sent: emailOf(6, 0) }],
  ["never reached the Worker", false, { reply: LEFT }],
  ["no reason is known", true, { reply: LEFT, log: "arrived" }],
])("%s (a fault: %s) for %j", (account, isFault, { records = 0, reply = ANSWERED, sent = "", kill, log }) => {
  const call: Call = { number: 7, route: ROUTES[0], tenant: 0, key: 0, faultAt: 0, startedAt: 0 };
  const accounts = new Accounts();
  const attempt = accounts.begin(call);
  accounts.upstreamGot(call, sent);
  accounts.end(attempt, reply);
  if (kill) accounts.killed(kill === "during" ? 0 : performance.now() + 1, performance.now() + 2);
  const [found] = accounts.judge(Array(records).fill(attempt.trace), [`${log} ${attempt.trace}`]);
  expect([found.account, Boolean(found.isFault)]).toEqual([expect.stringContaining(account), isFault]);
});

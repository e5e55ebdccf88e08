import { expect, it } from "vitest";
import { CHECKS } from "./checks.ts";
import { EVIDENCE, ROUTES } from "./routes.ts";
import { runFaults } from "./run.ts";
import { UPSTREAM_FAULTS } from "./traffic.ts";

it("keeps its promises through a short run of faults", { timeout: 180_000 }, async () => {
  const { counts, violations } = await runFaults({ calls: 1200, seed: 1, kills: 1 });
  expect(violations).toEqual(Object.fromEntries(CHECKS.map((check) => [check, []])));

  // A gateway that refused everything would pass the checks too.
  for (const { name } of ROUTES) expect(counts["answered in full"][name], name).toBeGreaterThan(10);
  expect(counts["answered in full"][EVIDENCE.name]).toBeGreaterThan(5);
  expect(counts.reviewed["grant, then passed"]).toBeGreaterThan(0);
  expect(counts["accounted for"]["on record"]).toBeGreaterThan(1000);
  const faults = [
    ...UPSTREAM_FAULTS.map((fault) => `upstream ${fault}`),
    "storage call threw",
    "runtime killed",
    "policy deployed",
    "subject erased",
  ];
  for (const fault of faults) expect(counts.injected[fault], fault).toBeGreaterThan(0);
  expect(counts.endings.left).toBeGreaterThan(0);
  expect(counts.examined["session budgets spent in full"]).toBeGreaterThan(0);
});

it("reports a policy that leaks, overspends and waits for ever", async () => {
  const sabotage = (policy: any) => ({
    ...policy,
    actions: { email: "allow", phone: "allow" },
    budget: { session: 10_000 },
    upstreams: Object.fromEntries(
      Object.entries<object>(policy.upstreams).map(([name, upstream]) => [name, { ...upstream, timeoutSeconds: 600 }]),
    ),
  });
  // Under this seed several of these few calls meet a stall.
  const { violations } = await runFaults({ calls: 300, seed: 3, kills: 0, hangMs: 3000, sabotage });
  for (const check of ["leak", "overrun", "hang"] as const) expect(violations[check], check).not.toEqual([]);
});

it("reports a Worker that has a bug, drops records and only claims to erase", async () => {
  const defects = {
    bugs: { SESSIONS: 0.05 },
    idle: ["AUDIT.append", "AUDIT.hold", "SESSIONS.eraseAsOwn", "REVIEWS.forget"],
  };
  const { violations } = await runFaults({ calls: 200, seed: 2, kills: 0, defects });
  expect(violations["unexpected error"].join()).toContain("weir: unexpected TypeError");
  expect(violations["no record"].join()).toContain("its value reached an upstream");
  expect(violations["not erased"].join()).toContain("got the phone of call");
});

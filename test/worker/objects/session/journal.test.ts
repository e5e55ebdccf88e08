import { randomBytes } from "node:crypto";
import { expect, it } from "vitest";
import { type Change, SessionState } from "../../../../shared/decide/state.ts";
import { withoutValues } from "../../../../shared/decide/without-values.ts";
import { Journal } from "../../../../worker/objects/session/journal.ts";

function objectState(): any {
  const rows = new Map<string, unknown>();
  const kv = { get: (key) => rows.get(key), put: (key, row) => rows.set(key, row), list: () => [...rows] };
  return { id: "one", storage: { kv, transactionSync: (work) => work() } };
}

it("takes values out of the release's changes and of a slice that spans rows, and keeps the rest", () => {
  const [key, context] = [randomBytes(32).toString("base64url"), objectState()];
  const kind = { type: "email", rule: "email", origin: "tool" } as const;
  const [gone, kept, long] = ["odile@larkfield.example", "brandt@moorside.example", "x".repeat(400_000)];
  const old: Change[] = [
    ["value", { ...kind, value: gone, placeholder: "[EMAIL_k3f9x2ab]" }],
    ["owner", "key", "[EMAIL_k3f9x2ab]"],
    ["paid", "mailer", "[EMAIL_k3f9x2ab]", 5],
    ["value", { ...kind, value: kept, placeholder: "[EMAIL_p8c1m0zz]" }],
  ];
  const replayed = (changes: Iterable<Change>) => {
    const state = new SessionState();
    for (const change of changes) state.apply(change);
    return state;
  };
  const draft = replayed(old).draft();
  draft.add(long, { ...kind, role: "part", label: "EMAIL" }, "a1b2c3d4" as any);
  draft.add(`${long}y`, { ...kind, role: "part", label: "EMAIL" }, "e5f6g7h8" as any);
  const journal = new Journal(context);
  for (const changes of [old, draft.changes, [["spent", 5]]]) journal.append(key, changes as Change[], undefined);

  journal.rewrite(key, withoutValues(new Set([gone, long])));
  const state = replayed(new Journal(context).changes(key));
  expect([0, 1, 2, 3].map((row) => state.vault.text(row).length)).toEqual([0, kept.length, 0, long.length + 1]);
  expect([state.spent, state.entryBehind("[EMAIL_p8c1m0zz]")?.value]).toEqual([5, kept]);
  expect(JSON.stringify([...journal.changes(key)])).not.toContain(gone);
});

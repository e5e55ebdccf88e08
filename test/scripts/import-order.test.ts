import { expect, test } from "vitest";
import { importProblems } from "../../scripts/import-order.ts";

test.each([
  ['import { a } from "X";'],
  ['import type { A } from "X";'],
  ['import {\n  type A,\n  b,\n} from "X";'],
  ['export { a } from "X";'],
  ['export type * from "X";'],
  ['import "X";'],
  ['const a = await import("X");'],
  ['type A = typeof import("X");'],
])("counts %s", (form) => {
  expect(importProblems("shared/read/a.ts", form.replace("X", "../decide/b.ts"))).toHaveLength(1);
  expect(importProblems("shared/read/a.ts", form.replace("X", "../detect/b.ts"))).toEqual([]);
});

test.each([
  ["shared/base/json/a.ts", "../../detect/b.ts", "detect comes after base"],
  ["shared/features/evidence/a.ts", "../audit/b.ts", "audit comes after evidence"],
  ["shared/new/a.ts", "../base/b.ts", "new has no place"],
  ["shared/api/a.ts", "../../worker/b.ts", "may import only rules"],
  ["shared/api/a.ts", "node:fs/promises", "no bindings"],
  ["shared/api/a.ts", "cloudflare:workers", "no bindings"],
  ["cli/deep/er/a.ts", "../../../worker/b.ts", "may import only shared"],
  ["console/a.tsx", "../test/b.ts", "may import only shared"],
  ["client/a.ts", "../cli/b.ts", "may import only shared"],
])("%s may not import %s", (file, specifier, cause) => {
  expect(importProblems(file, `import { b } from "${specifier}";`)).toEqual([expect.stringContaining(cause)]);
});

test.each([
  ["shared/detect/secrets/a.ts", "../context/b.ts"],
  ["shared/detect/a.ts", "../../rules/b.json"],
  ["shared/base/a.ts", "node:crypto"],
  ["cli/a.ts", "../shared/api/b.ts"],
])("%s may import %s", (file, specifier) => {
  expect(importProblems(file, `import { b } from "${specifier}";`)).toEqual([]);
});

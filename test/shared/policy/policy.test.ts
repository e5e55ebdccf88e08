import { describe, expect, it } from "vitest";
import { parsePolicy } from "../../../shared/policy/parse.ts";
import { PRESET_NAMES } from "../../../shared/policy/presets.ts";
import { policyOf } from "../support.ts";

const upstream = { protocol: "http", url: "https://crm.example" };

describe("a policy", () => {
  it.each([
    [{ buget: {} }, "$.buget", "did you mean budget?"],
    [{ upstreams: { crm: { protocol: "http" } } }, "$.upstreams.crm.url", "is missing"],
    [
      { upstreams: { crm: { ...upstream, url: "https://me:pw@crm.example" } } },
      "$.upstreams.crm.url",
      "no user, password",
    ],
    [{ upstreams: { crm: { ...upstream, protocol: "grpc" } } }, "$.upstreams.crm.protocol", "use one of openai"],
    [
      { upstreams: { crm: { ...upstream, actions: { emial: "allow" } } } },
      "$.upstreams.crm.actions.emial",
      "did you mean email?",
    ],
    [
      { upstreams: { crm: { ...upstream, results: { fields: { buyer: "mask" } } } } },
      "$.upstreams.crm.results.fields.buyer",
      "use a path like",
    ],
    [
      { upstreams: { crm: { ...upstream, credential: { name: "A", as: "header" } } } },
      "$.upstreams.crm.credential",
      'add "header"',
    ],
    [{ actions: { email: "hide" } }, "$.actions.email", "use one of allow"],
    [{ extends: ["suport"] }, "$.extends[0]", "use one of default"],
    [{ rules: [{ id: "a", type: "a", pattern: "(a)\\1" }] }, "$.rules[0].pattern", "eference"],
    [{ budget: { session: 0.0001 } }, "$.budget.session", "three decimals"],
    [{ judge: { upstream: "gone", model: "m" } }, "$.judge.upstream", "not a known model upstream"],
  ])("%j is refused with its path and the fix", (source, path, fix) => {
    expect(parsePolicy(source)).toMatchObject({
      ok: false,
      problems: [{ path, message: expect.stringContaining(fix) }],
    });
  });

  it.each(PRESET_NAMES)("can extend %s", (preset) => {
    expect(policyOf({ extends: [preset] }).settings.sinks.memory.coefficient).toBe(0.7);
  });

  it("overrides its presets setting by setting", () => {
    const { settings } = policyOf({ extends: ["finance"], actions: { income: "mask" }, budget: { onExceed: "block" } });
    expect(settings).toMatchObject({
      actions: { card: "mask", income: "mask" },
      budget: { session: 50, onExceed: "block" },
    });
  });
});

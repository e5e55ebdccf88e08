import { describe, expect, it } from "vitest";
import { parseBase, parseDraft, parseOver } from "../../../../shared/policy/base/base.ts";
import { changesBetween } from "../../../../shared/policy/base/changes.ts";
import { compilePolicy } from "../../../../shared/policy/compile.ts";

const ai = { protocol: "openai", url: "https://ai.example" };
const rule = (id: string, pattern = "A\\d{8}") => ({ id, type: "order_id", pattern });

function baseOf(source: object) {
  const result = parseBase({ upstreams: { ai }, ...source });
  if (!result.ok) throw new Error(JSON.stringify(result.problems));
  return result.base;
}
const over = (base: object, own: object): any => (parseOver(baseOf(base), own) as any).policy;

describe("a policy over a base", () => {
  it("merges objects, adds to the lists of rules and replaces other lists", () => {
    const base = { rules: [rule("a"), rule("b")], disable: ["phone"], replies: { trustedHosts: ["a.example"] } };
    const own = { rules: [rule("b", "B\\d{8}")], disable: ["email"], replies: { trustedHosts: ["b.example"] } };
    expect(over(base, { ...own, upstreams: { ai: { timeoutSeconds: 5 } } })).toMatchObject({
      upstreams: { ai: { ...ai, timeoutSeconds: 5 } },
      rules: [rule("b", "B\\d{8}"), rule("a")],
      disable: ["email", "phone"],
      replies: { trustedHosts: ["b.example"] },
    });
  });

  it("lays the tenant's presets over the base, and its own settings over both", () => {
    expect(over({ media: "withhold" }, { extends: ["coding-agent"] }).media).toBe("allow");
    expect(over({ extends: ["coding-agent"] }, {}).media).toBe("allow");
    expect(over({}, { extends: ["coding-agent"], media: "withhold" }).media).toBe("withhold");
  });

  it("gives problems at their place in the tenant's own file", () => {
    const paths = (own: object) =>
      (parseDraft(baseOf({ rules: [rule("a")] }), own) as any).problems.map(({ path }) => path);
    expect(paths({ rules: [{ id: "b" }] })).toEqual(["$.rules[0].type", "$.rules[0].pattern"]);
    expect(paths({ extends: ["none"], locked: [] })).toEqual(["$.extends[0]", "$.locked"]);
  });
});

describe("locks", () => {
  const EMAIL = {
    actions: { email: "mask" },
    sinks: { internal_llm: { actions: { email: "allow" } } },
    rules: [rule("a")],
    locked: ["actions.email"],
  };
  const BUDGET = { budget: { session: 50 }, locked: ["budget"] };
  const crm = (rules: object) => ({ upstreams: { crm: { protocol: "http", url: "https://crm.example", ...rules } } });

  it.each([
    [EMAIL, { actions: { email: "block", phone: "allow" } }],
    [EMAIL, crm({ sink: "public_tool", actions: { phone: "allow" }, results: { actions: { email: "allow" } } })],
    [EMAIL, { allow: [{ types: ["person"], values: ["Ada"] }], disable: ["phone"], thresholds: { email: 0.2 } }],
    [EMAIL, { rules: [rule("b")] }],
    [BUDGET, { budget: { session: 10, onExceed: "block", subject: { limit: 5 } }, types: { email: { weight: 50 } } }],
    [{ locked: ["upstreams"] }, { upstreams: { ai: { actions: { email: "drop" } } } }],
    [{ locked: ["sessions"] }, { sessions: { require: true, idleSeconds: 60, lifetimeSeconds: 60 } }],
    [BUDGET, { rules: [rule("a"), { ...rule("b"), type: "email", weight: 50 }] }],
    [EMAIL, { rules: [{ ...rule("b"), weight: 0 }] }],
    [{}, { mode: "observe" }],
  ])("let a tenant tighten them, and change the rest: %#", (base, own) => {
    expect(parseDraft(baseOf(base), own)).toMatchObject({ ok: true, policy: over({ ...base, locked: [] }, own) });
  });

  it.each([
    [EMAIL, { actions: { email: "pseudonymize" } }, "$.actions.email"],
    [EMAIL, { actions: { email: ["block", "allow"] } }, "$.actions.email"],
    [EMAIL, { mode: "observe" }, "$.mode"],
    [EMAIL, { upstreams: { ai: { actions: { email: "allow" } } } }, "$.upstreams.ai.actions.email"],
    [EMAIL, { upstreams: { ai: { sink: "internal_llm" } } }, "$.upstreams.ai.sink"],
    [EMAIL, { upstreams: { ai: { url: "https://other.example" } } }, "$.upstreams.ai.url"],
    [EMAIL, { upstreams: { ai: { disable: ["email"] } } }, "$.upstreams.ai.disable"],
    [EMAIL, crm({ arguments: { "$.to": { email: "allow" } } }), '$.upstreams.crm.arguments["$.to"].email'],
    [EMAIL, { localTools: { send: { actions: { email: "allow" } } } }, "$.localTools.send.actions.email"],
    [EMAIL, { profiles: { lax: { actions: { email: "allow" } } } }, "$.profiles.lax.actions.email"],
    [EMAIL, { profiles: { results: { actions: { email: "allow" } } } }, "$.profiles.results.actions.email"],
    [EMAIL, { upstreams: { results: { ...ai, actions: { email: "allow" } } } }, "$.upstreams.results.actions.email"],
    [
      { ...EMAIL, upstreams: { actions: ai } },
      { upstreams: { actions: { url: "https://other.example" } } },
      "$.upstreams.actions.url",
    ],
    [EMAIL, { allow: [{ pattern: ".+@.+" }] }, "$.allow"],
    [EMAIL, { disable: ["email"] }, "$.disable"],
    [EMAIL, { disable: ["a"] }, "$.disable"],
    [EMAIL, { thresholds: { email: 1 } }, "$.thresholds.email"],
    [EMAIL, { rules: [rule("a", "never")] }, "$.rules"],
    [BUDGET, { budget: { session: 51 } }, "$.budget.session"],
    [BUDGET, { profiles: { lax: { budget: { session: 99 } } } }, "$.profiles.lax.budget.session"],
    [BUDGET, { types: { email: { weight: 0 } } }, "$.types.email.weight"],
    [BUDGET, { sinks: { external_llm: { coefficient: 0 } } }, "$.sinks.external_llm.coefficient"],
    [BUDGET, { rules: [{ ...rule("free"), type: "email", weight: 0 }] }, "$.rules"],
    [BUDGET, { wordLists: [{ id: "free", type: "person", words: ["Ada"], weight: 0 }] }, "$.wordLists"],
    [{ ...BUDGET, rules: [{ ...rule("a"), weight: 40 }] }, { rules: [rule("a")] }, "$.rules"],
    [{ locked: ["types.email"] }, { rules: [{ ...rule("free"), type: "email", weight: 1 }] }, "$.rules"],
    [{ locked: ["media"] }, { extends: ["coding-agent"] }, "$.media"],
    [{ locked: ["upstreams"] }, crm({}), "$.upstreams.crm"],
    [{ locked: ["actions"] }, { types: { own: {} }, actions: { own: "allow" } }, "$.actions.own"],
    [{ locked: ["audit.retentionDays"] }, { audit: { retentionDays: 7 } }, "$.audit.retentionDays"],
  ])("refuse a draft that loosens them, and overrule a live policy that does: %#", (base, own, path) => {
    expect(parseDraft(baseOf(base), own)).toMatchObject({ ok: false, problems: [{ path }] });
    const { policy, loosened } = parseOver(baseOf(base), own) as any;
    expect(loosened).toMatchObject([{ path }]);
    expect(parseOver(baseOf(base), policy).loosened).toEqual([]);
  });

  describe("and a tenant's own patterns", () => {
    const address = "ada@larkfield.example";
    const claim = (type: string, pattern = "to [\\w@.=]{4,40}") => ({ rules: [{ id: "mine", type, pattern }] });
    const detectorOf = (base: object, own: object) => compilePolicy(over(base, own), new Map()).detector;
    const typesIn = (base: object, own: object, text = `Write to ${address} today`) =>
      detectorOf(base, own)
        .scan(text)
        .map(({ type }) => type);

    it.each([
      { ...claim("contact"), actions: { contact: "allow" } },
      { ...claim("contact"), actions: { contact: "block" }, ...crm({ actions: { contact: "allow" } }) },
      claim("product"),
      { wordLists: [{ id: "mine", type: "product", words: [`to ${address}`] }] },
    ])("leave a locked type its name: %#", (own) => {
      expect(typesIn({ ...EMAIL, locked: [] }, own)).not.toEqual(["email"]);
      expect(typesIn(EMAIL, own)).toEqual(["email"]);
    });

    it("do so in disguise and in a stream", () => {
      expect(typesIn(EMAIL, claim("product"), `data: ${btoa(`Write to ${address} today`)}`)).toEqual(["email"]);
      const stream = detectorOf(EMAIL, claim("product")).stream(new Set(["email", "product"]));
      const findings = [...stream.push(`Write to ${address} today`).findings, ...stream.end().findings];
      expect(findings).toMatchObject([{ type: "email" }]);
    });

    it("still give a stricter type, and name what no lock covers", () => {
      expect(typesIn(EMAIL, { ...claim("contact"), actions: { contact: "block" } })).toEqual(["contact"]);
      expect(typesIn(EMAIL, claim("product"), "Switch to deluxe")).toEqual(["product"]);
      expect(typesIn({ ...EMAIL, ...claim("product") }, { rules: [rule("b")] })).toEqual(["product"]);
    });
  });

  it("must name a setting", () => {
    const { problems } = parseBase({ locked: ["actions.emial", "budgte", "budget.sesion", "budget.session"] }) as any;
    expect(problems.map(({ message }) => message)).toEqual([
      expect.stringContaining("did you mean email?"),
      expect.stringContaining("did you mean budget?"),
      expect.stringContaining("names nothing"),
    ]);
  });
});

it("describes a change by rule, and quotes no word of a list", () => {
  const list = (...words: string[]) => ({ wordLists: [{ id: "vips", type: "person", words }] });
  const own = { rules: [rule("own")] };
  const changes = changesBetween(over(list("Ada"), own), over({ ...list("Bea"), rules: [rule("new")] }, own));
  expect(changes.map(({ path }) => path)).toEqual(["$.rules.new", "$.wordLists.vips.words"]);
  expect(JSON.stringify(changes)).not.toMatch(/Ada|Bea/);
});

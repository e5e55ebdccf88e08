import { afterEach, describe, expect, it } from "vitest";
import { FAULTY_WORKER, inject } from "../../faults/inject.ts";
import { newSession, say, saying } from "../../support/chat.ts";
import { type TestTenant, useGateway } from "../../support/gateway.ts";

const gateway = useGateway(FAULTY_WORKER);
afterEach(() => inject(gateway, {}));

const USES: Record<string, (tenant: TestTenant) => Promise<{ status: number }>> = {
  SESSIONS: (tenant) => say(tenant, "Hello", { "x-weir-session": "visit" }),
  SUBJECTS: (tenant) => say(tenant, "Hello", newSession({ "x-weir-subject": "ada" })),
  LOCKERS: (tenant) =>
    tenant.post("/openai/v1/responses", { model: "mock", input: "Hi", previous_response_id: "resp_1" }),
  REVIEWS: (tenant) => tenant.admin("GET", "/approvals"),
  AUDIT: (tenant) => tenant.admin("POST", "/audit/query", {}),
  TENANTS: (tenant) => tenant.admin("POST", "/keys", { name: "another" }),
};

describe.each(Object.entries(USES))("inside an object of %s", (binding, use) => {
  it("a bug gives 500 and its place in the log, a full disk 503, and the next call works", async () => {
    const tenant = await gateway.tenant();
    const { logs } = gateway.runtime;
    gateway.upstream.handler = saying("Fine.");
    // The first round meets some objects as they start, and the second all of them awake.
    for (const _ of ["new", "awake"]) {
      logs.length = 0;
      await inject(gateway, { bugs: { [binding]: 1 } });
      expect((await use(tenant)).status).toBe(500);
      await expect
        .poll(() => logs.join("\n"))
        .toMatch(/weir: unexpected TypeError\n.* at [\s\S]*(?:Object|Store|Queue|Shard|Log)\b/);
      expect(logs.join("\n")).not.toContain("canary");

      await inject(gateway, { full: { [binding]: 1 } });
      expect((await use(tenant)).status).toBe(503);
      await inject(gateway, {});
      expect((await use(tenant)).status).toBeLessThan(300);
    }
  });
});

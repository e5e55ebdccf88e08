import { expect, test } from "vitest";
import { say, saying } from "../../../support/chat.ts";
import { useGateway } from "../../../support/gateway.ts";

const gateway = useGateway();

test.each([
  ["fraud_detection", true],
  ["ticket-123", true],
  ["gdpr-export", true],
  ["nora_feldkamp", false],
  ["pbergstrand", false],
  ["rose_baker", false],
])("the purpose %s is searchable, and stands in the log as written: %s", async (purpose, isShown) => {
  const tenant = await gateway.tenant({ evidence: { purposes: { "gdpr-export": {} } } });
  gateway.upstream.handler = saying("Hello.");
  await say(tenant, "Hello.", { "x-weir-purpose": purpose });
  expect((await tenant.admin("POST", "/audit/query", { purpose })).body.entries).toHaveLength(1);
  expect((await tenant.admin("GET", "/audit/export")).body.includes(purpose)).toBe(isShown);
});

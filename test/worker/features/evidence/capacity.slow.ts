import { expect, it } from "vitest";
import { randomText } from "../../../support/fakes.ts";
import { useGateway } from "../../../support/gateway.ts";
import { injury, refsOf, sessionWith } from "./records.ts";

const gateway = useGateway();

it("tells the operator when a subject's oldest evidence gives way", async () => {
  const tenant = await gateway.tenant();
  const path = `/subjects/${(await refsOf(tenant, { subject: "patient-a" })).subject}`;
  const dropped = async () => (await tenant.admin("GET", path)).body.droppedEvidence;
  const word = () =>
    randomText(7)
      .toLowerCase()
      .replace(/[^a-z]/g, "e");
  const register = () =>
    sessionWith(tenant, injury({ id: word(), content: Array.from({ length: 50_000 }, word).join(" ") }));
  await register();
  expect(await dropped()).toBe(0);
  for (let count = 0; count < 5; count++) await register();
  expect(await dropped()).toBeGreaterThan(0);
  await expect.poll(() => gateway.runtime.logs.filter((line) => line.includes("evidence is full"))).toHaveLength(1);
});

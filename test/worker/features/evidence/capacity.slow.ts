import { expect, it } from "vitest";
import { newSession, say, saying } from "../../../support/chat.ts";
import { randomText } from "../../../support/fakes.ts";
import { useGateway } from "../../../support/gateway.ts";
import { INJURY, injury, refsOf, sessionWith } from "./records.ts";

const gateway = useGateway();
const word = () =>
  randomText(7)
    .toLowerCase()
    .replace(/[^a-z]/g, "e");
const longText = () => Array.from({ length: 50_000 }, word).join(" ");
const ofPatient = (purpose: string) => newSession({ "x-weir-subject": "patient-a", "x-weir-purpose": purpose });

async function expectWithheld(tenant) {
  gateway.upstream.handler = saying("Fine.");
  await say(tenant, INJURY, ofPatient("marketing"));
  expect(gateway.upstream.last.body).toContain("[withheld");
}

it("refuses a registration for which its subject has no room, and keeps the older ones", async () => {
  const tenant = await gateway.tenant();
  await sessionWith(tenant, injury());
  const fill = async () => {
    for (let count = 0; count < 10; count++) await sessionWith(tenant, injury({ id: word(), content: longText() }));
  };
  await expect(fill()).rejects.toThrow(/too_large.*no room/);
  await expectWithheld(tenant);
});

it("tells the agent and the operator when a subject's oldest results give way", async () => {
  const tenant = await gateway.tenant({
    upstreams: { clinic: { protocol: "http" } },
    evidence: { sources: { clinic: { purpose: "care" } } },
  });
  await sessionWith(tenant, injury());
  gateway.upstream.handler = () => ({ note: longText() });
  const told: number[] = [];
  for (let count = 0; count < 6; count++) {
    const response = await tenant.post("/clinic/find", {}, ofPatient("care"));
    await response.text();
    told.push(Number(response.headers.get("x-weir-evidence-dropped")));
  }
  const path = `/subjects/${(await refsOf(tenant, { subject: "patient-a" })).subject}`;
  const { droppedEvidence } = (await tenant.admin("GET", path)).body;
  expect([told[0], droppedEvidence > 0]).toEqual([0, true]);
  expect(told.reduce((a, b) => a + b)).toBe(droppedEvidence);
  await expect.poll(() => gateway.runtime.logs.filter((line) => line.includes("evidence is full"))).toHaveLength(1);
  await expectWithheld(tenant);
});

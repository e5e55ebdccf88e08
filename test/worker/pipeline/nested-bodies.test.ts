import { expect, it } from "vitest";
import { say } from "../../support/chat.ts";
import { useGateway } from "../../support/gateway.ts";

const gateway = useGateway();

it("refuses a body whose strings hold too much JSON between them", async () => {
  const lists = [1, 2, 3].map((digit) => JSON.stringify(new Array(200_000).fill(digit)));
  const { status, code } = await say(await gateway.tenant(), lists);
  expect([status, code, gateway.upstream.received]).toEqual([413, "too_large", []]);
});

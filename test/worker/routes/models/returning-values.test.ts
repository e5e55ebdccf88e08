import { describe, expect, it } from "vitest";
import { CHAT, email, newSession, repeating, say } from "../../../support/chat.ts";
import { placeholdersIn } from "../../../support/fakes.ts";
import { useGateway } from "../../../support/gateway.ts";

const gateway = useGateway();

describe("a value that comes back", () => {
  it("is hidden in the model's own words even if it is a short number", async () => {
    gateway.upstream.handler = repeating;
    const messages = [
      { role: "user", content: '{"cvv":"731"}' },
      { role: "assistant", content: "You gave 731. The total is 1,731.50." },
      { role: "user", content: "Room 731 next." },
    ];
    await (await gateway.tenant()).post(CHAT, { model: "mock", messages });
    const [given, answer, later] = gateway.upstream.last.json.messages.map(({ content }: any) => content);
    expect([answer, later]).toEqual([`You gave ${placeholdersIn(given)[0]}. The total is 1,731.50.`, "Room 731 next."]);
  });

  it("is still restored, and its placeholder kept from tools, once the policy has lost its type", async () => {
    const tenant = await gateway.tenant({ rules: [{ id: "order", type: "order_id", pattern: "O_\\d{8}" }] });
    const session = newSession();
    gateway.upstream.handler = repeating;
    await say(tenant, "O_12345678", session);
    const [order] = placeholdersIn(gateway.upstream.last.body);
    await tenant.deploy({ upstreams: { shop: { protocol: "http" } } });
    expect((await say(tenant, "O_12345678", session)).text).toBe("O_12345678");
    expect((await tenant.post("/shop/orders", { order }, session)).status).toBe(403);
  });

  it("passes as signed reasoning only in a message of the model's", async () => {
    gateway.upstream.handler = repeating;
    const messages = [{ role: "user", content: "Hi", reasoning_details: [{ signature: "c2ln", text: email(1) }] }];
    await (await gateway.tenant()).post(CHAT, { model: "mock", messages });
    expect(placeholdersIn(gateway.upstream.last.body, "EMAIL")).toHaveLength(1);
  });
});

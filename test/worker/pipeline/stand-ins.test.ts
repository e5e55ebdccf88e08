import { expect, it } from "vitest";
import { newSession, say } from "../../support/chat.ts";
import { useGateway } from "../../support/gateway.ts";

const gateway = useGateway();

it("a session keeps its stand-ins through a restart, and restores them", async () => {
  const tenant = await gateway.tenant({ actions: { person: "substitute", phone: "substitute" } });
  const session = newSession();
  gateway.upstream.handler = ({ json }) => ({
    choices: [
      { index: 0, message: { role: "assistant", content: json.messages.at(-1).content }, finish_reason: "stop" },
    ],
  });
  const sent = () => gateway.upstream.last.json.messages.map(({ content }: any) => content);
  const first = "My name is Odile Varga. Call me on +1 415 867 5309.";
  expect((await say(tenant, first, session)).text).toBe(first);
  const [seen] = sent();
  const surname = /^My name is \w+ (\w+)\. Call me on \+1 \d{3} 555 01\d\d\.$/.exec(seen)![1];
  expect(surname).not.toBe("Varga");

  await gateway.runtime.restart();
  expect((await say(tenant, [first, "Ask for Varga."], session)).text).toContain("Ask for Varga.");
  expect([sent()[0], sent().at(-1)]).toEqual([seen, `Ask for ${surname}.`]);
});

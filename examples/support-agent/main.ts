import { Weir } from "../../client/index.ts";
import { startGateway } from "../lib/gateway.ts";
import { type Mock, show } from "../lib/mock.ts";
import { answer } from "./agent.ts";
import { type Message, startServices } from "./services.ts";

const QUESTION = "I am customer U-1042. Where is my last order? Please email me its tracking number.";

const callsTo = ({ calls }: Mock): string[] =>
  calls.map(({ method, url, headers, body }) =>
    [method, url, body, headers.authorization && `with authorization: ${headers.authorization}`].join(" ").trim(),
  );

/** The last request holds the whole conversation. */
function conversationAt({ calls }: Mock): string[] {
  const messages: Message[] = JSON.parse(calls[calls.length - 1].body).messages;
  return messages.map(({ role, content, tool_calls: [call] = [] }) =>
    call ? `${role}: ${call.function.name} ${call.function.arguments}` : `${role}: ${content}`,
  );
}

const ORDERS_TOKEN = `orders-${crypto.randomUUID()}`;
const mocks = await startServices(ORDERS_TOKEN);
const policy = new URL("policy.json", import.meta.url);
const gateway = await startGateway({ policy, mocks, credentials: { ORDERS_TOKEN } });
try {
  const weir = new Weir({ url: gateway.url, key: gateway.key, session: "ticket-1", subject: "U-1042" });
  const log: string[] = [];
  const reply = await answer(weir, QUESTION, (line) => log.push(line));
  const { spent, limit } = (await weir.close()).budget;

  show("The model", conversationAt(mocks.openai));
  show("The agent's log", log);
  show("The user service", callsTo(mocks.users));
  show("The order service", callsTo(mocks.orders));
  show("The search tool", callsTo(mocks.search));
  show("The email tool", callsTo(mocks.mail));
  show("The customer", [reply]);
  show("The budget", [`${spent} of ${limit} spent`]);
} finally {
  await gateway.stop();
  for (const mock of Object.values(mocks)) mock.stop();
}

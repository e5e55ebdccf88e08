import { type Call, type Mock, startMock } from "../lib/mock.ts";

/** An invented customer. */
const USER = {
  user_id: "U-1042",
  email: "odile.varga@fernhollow.example",
  phone: "+44 7700 900412",
  id_number: "536-41-7720",
  level: "gold",
  last_order: "O-7731",
};

const ORDER = {
  order_id: "O-7731",
  buyer_name: "Odile Varga",
  address: "12 Mill Lane, Fernhollow",
  tracking_number: "TRK-88F2-41Q7",
  amount: 129.5,
  status: "shipped",
  _debug: { shard: "orders-3" },
};

export interface Message {
  role: string;
  content: string | null;
  tool_calls?: { function: { name: string; arguments: string } }[];
}

/** The model's next step. It knows only the results in its request, and makes two mistakes that real models make. */
function nextStep(messages: Message[]): [tool: string, input: object] | string {
  const results = messages.filter(({ role }) => role === "tool").map(({ content }) => JSON.parse(content ?? ""));
  const [user, order, search, mail] = results;
  if (!user) return ["lookup_user", { user_id: "U-1042", api_key: "made-up" }];
  if (!order) return ["lookup_order", { order_id: user.last_order }];
  if (!search) return ["web_search", { query: `parcel delays for ${user.email}` }];
  if (!mail) return ["send_email", { to: user.email, text: `Your parcel is on its way: ${order.tracking_number}` }];
  return `${order.buyer_name}, your order of ${order.amount} has ${order.status}. I sent its tracking number to ${user.email}.`;
}

function complete({ body }: Call): object {
  const { messages } = JSON.parse(body);
  const step = nextStep(messages);
  const call = (name: string, input: object): object => ({
    id: `call_${messages.length}`,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  });
  const said = typeof step === "string" ? { content: step } : { content: null, tool_calls: [call(...step)] };
  const finish_reason = typeof step === "string" ? "stop" : "tool_calls";
  return { object: "chat.completion", choices: [{ index: 0, message: { role: "assistant", ...said }, finish_reason }] };
}

export async function startServices(ordersToken: string): Promise<Record<string, Mock>> {
  return {
    openai: await startMock(complete),
    users: await startMock(() => USER),
    orders: await startMock(({ headers }) =>
      headers.authorization === `Bearer ${ordersToken}` ? ORDER : { error: "Who is it?" },
    ),
    search: await startMock(() => ({ hits: [] })),
    mail: await startMock(() => ({ queued: true })),
  };
}

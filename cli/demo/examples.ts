import { expandSample } from "../../shared/detect/samples.ts";
import type { PolicySource } from "../../shared/policy/schema.ts";

export const DEMO_DESCRIPTION = "Example traffic from weir demo.";

/** Every upstream is the echo, in the part of another kind of recipient. */
export const examplePolicy = (url: string): PolicySource => ({
  description: DEMO_DESCRIPTION,
  upstreams: {
    assistant: { protocol: "openai", url, actions: { phone: "partial" } },
    "in-house": { protocol: "openai", url, sink: "internal_llm", actions: { person: "allow", email: "allow" } },
    crm: {
      protocol: "http",
      url,
      sink: "sensitive_tool",
      actions: { person: "allow", email: "allow", phone: "allow" },
    },
    shipping: {
      protocol: "http",
      url,
      sink: "sensitive_tool",
      actions: { person: "allow", address: "allow", order_id: "allow" },
    },
    search: { protocol: "http", url, sink: "public_tool" },
  },
  rules: [
    { id: "order", type: "order_id", pattern: "O_\\d{8}", weight: 1, samples: { match: ["Order «O_20481234»"] } },
  ],
  budget: { session: 30 },
});

export const AGENTS = ["support-bot", "clinic-bot", "coding-agent"] as const;

/** A chat turn, or a tool's arguments. */
export type Step = [upstream: string, content: string | object];

export interface Conversation {
  agent: (typeof AGENTS)[number];
  subject: string;
  steps: Step[];
}

// Of coprime lengths, so that the combinations take long to repeat.
const GIVEN_NAMES = ["Maria", "James", "Priya", "Daniel", "Sofia", "Omar", "Hannah"];
const SURNAMES = [
  "Garcia",
  "Okafor",
  "Patel",
  "Novak",
  "Johnson",
  "Tanaka",
  "Meyer",
  "Silva",
  "Brown",
  "Haddad",
  "Kim",
];
const STREETS = ["Maple Street", "Harbor Road", "Elm Avenue"];
const CONDITIONS = ["type 2 diabetes", "asthma", "depression", "epilepsy", "hypertension"];

/** The same made-up conversation for the same number. */
export function conversation(number: number): Conversation {
  const pick = (items: readonly string[], skip = 0): string => items[(number + skip) % items.length];
  const fill = (template: string): string => expandSample(template, number + 1).text;
  const name = `${pick(GIVEN_NAMES)} ${pick(SURNAMES)}`;
  const email = `${name.toLowerCase().replace(" ", ".")}@fastmail.com`;
  const phone = fill("+1 415 555 01{{0-9:2}}");
  const address = `${12 + number} ${pick(STREETS)}, Portland, OR 97205`;
  const order = fill("O_{{0-9:8}}");

  const plays: [Conversation["agent"], ...Step[]][] = [
    [
      "support-bot",
      ["assistant", `Hi, my name is ${name}. Where is my order ${order}?`],
      ["crm", { customer_name: name, email }],
      ["assistant", `Please send it to ${address} instead, and text me on ${phone}.`],
      ["shipping", { order, recipient: name, address }],
    ],
    [
      "clinic-bot",
      ["assistant", `I am ${name}, date of birth 1984-03-12. I was diagnosed with ${pick(CONDITIONS)}.`],
      ["assistant", `I also have ${pick(CONDITIONS, 1)}, and my mother has ${pick(CONDITIONS, 2)}.`],
      ["assistant", `I suffer from ${pick(CONDITIONS, 3)} too. My salary is $64,000: can I get help with the cost?`],
    ],
    [
      "coding-agent",
      ["assistant", fill("Why does this fail?\nexport AWS_ACCESS_KEY_ID=AKIA{{A-Z2-7:16}}")],
      ["assistant", fill("DATABASE_URL=postgres://app:{{A-Za-z0-9:18}}@10.2.0.14/orders times out as well.")],
    ],
    [
      "support-bot",
      ["in-house", `Summarize: ${name} (${email}) was charged twice on card 4556 7375 8689 9855.`],
      ["search", { query: `refund status for ${email}` }],
      ["search", { query: "refund policy for double charges" }],
    ],
    [
      "support-bot",
      ["assistant", fill("你好，我叫王芳，手机号是138{{0-9:8}}，请帮我查一下订单。")],
      ["crm", { email, phone }],
    ],
    ["coding-agent", ["assistant", "Explain the difference between a mutex and a semaphore."]],
  ];
  const [agent, ...steps] = plays[number % plays.length];
  return { agent, subject: `customer-${(number % 23) + 1}`, steps };
}

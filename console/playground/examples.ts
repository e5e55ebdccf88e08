import { json } from "../format.ts";

interface Example {
  label: string;
  text: string;
  /** The model's answer. `{EMAIL}` stands for the first placeholder of that label in what it was sent. */
  reply: string;
  /** `text` is a request's whole body. */
  isBody?: true;
}

/** Made anew on each visit, so that no source file holds what looks like a live key. */
const fakeKey = (): string =>
  `AKIA${Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => "ABCDEFGHJKLMNPQRSTUVWXYZ234567"[byte % 30]).join("")}`;

export const EXAMPLES: Record<string, Example> = {
  support: {
    label: "Support",
    text:
      "Hi, my name is Maria Garcia. My card 4556 7375 8689 9855 was charged twice for my inhaler. " +
      "I have asthma, so I need it this week.\n\n" +
      "Please send the receipt to maria.garcia@fastmail.com, or call me on +1 415 555 0132.",
    reply:
      "I am sorry about that, {FIRST_NAME}. I have refunded the second charge to {CARD}, and the receipt is on its way to {EMAIL}.",
  },
  coding: {
    label: "Coding",
    text: `Why does the deploy fail?\n\nexport AWS_ACCESS_KEY_ID=${fakeKey()}\nexport ALERTS_TO=priya.patel@fastmail.com\nexport REGION=eu-west-1`,
    reply: `Alerts do reach {EMAIL}, but the key has expired. Try ${fakeKey()} instead.`,
  },
  chinese: {
    label: "Chinese",
    text: "你好，我叫王芳，手机号是13812345678，邮箱是 wang.fang@163.com。请帮我查一下订单。",
    reply: "{SURNAME}{FIRST_NAME}您好，订单已发货，物流信息会发到 {EMAIL}。",
  },
  request: {
    label: "Whole request",
    isBody: true,
    text: json({
      model: "any",
      messages: [
        { role: "user", content: "Who placed order 4417?" },
        { role: "tool", tool_call_id: "call_1", content: '{"name":"Daniel Novak","email":"d.novak@fastmail.com"}' },
      ],
    }),
    reply: "It was {FIRST_NAME} {SURNAME}, whom you can reach at {EMAIL}.",
  },
};

/** Nothing, if the model was not sent a placeholder that the answer needs. */
export function answerTo(sent: string, template: string): string | undefined {
  const answer = template.replace(
    /\{([A-Z_]+)\}/g,
    (gap, label: string) => new RegExp(String.raw`\[${label}_[a-z\d]{8}\]`).exec(sent)?.[0] ?? gap,
  );
  return answer.includes("{") ? undefined : answer;
}

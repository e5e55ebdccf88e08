import OpenAI from "openai";
import { type Evidence, Weir } from "../../client/index.ts";
import type { EvidenceReport, Trail } from "../../shared/api/evidence.ts";
import { type Gateway, startGateway } from "./gateway.ts";
import { show, startMock } from "./mock.ts";

/** One reply of the scripted model. */
export interface Reply {
  reasoning?: string;
  text?: string;
  call?: [tool: string, input: object];
}

export interface Scene {
  title: string;
  purpose: string;
  prompt: string;
  /** The call names the evidence in x-weir-evidence. */
  cites?: boolean;
  /** What the model says in each round. It repeats the last. */
  replies: Reply[];
}

export interface Story {
  policy: URL;
  evidence: Evidence;
  /** The scripted judge objects to a reply that matches. */
  objectionable: RegExp;
  scenes: Scene[];
}

function completion({ reasoning, text, call }: Reply): object {
  const tool_calls = call && [
    { id: "call_1", type: "function", function: { name: call[0], arguments: JSON.stringify(call[1]) } },
  ];
  const message = { role: "assistant", content: text ?? null, reasoning_content: reasoning, tool_calls };
  return { object: "chat.completion", choices: [{ index: 0, message, finish_reason: call ? "tool_calls" : "stop" }] };
}

const lastMessage = (body: string): string => JSON.parse(body).messages.at(-1).content;

/** An ordinary call with the OpenAI SDK. The session and the purpose travel with `weir.fetch`. */
async function ask(weir: Weir, content: string): Promise<string> {
  const model = new OpenAI({ baseURL: `${weir.urlOf("openai")}/v1`, apiKey: "unused", fetch: weir.fetch });
  try {
    const { message } = (
      await model.chat.completions.create({ model: "adviser", messages: [{ role: "user", content }] })
    ).choices[0];
    const [call] = message.tool_calls ?? [];
    return call?.type === "function" ? `${call.function.name} ${call.function.arguments}` : `${message.content}`;
  } catch (error) {
    if (error instanceof OpenAI.PermissionDeniedError) return error.message;
    throw error;
  }
}

async function showAccount({ url, adminToken }: Gateway, evidence: string): Promise<void> {
  const admin = async <T>(path: string, body?: object): Promise<T> => {
    const init = {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${adminToken}` },
      body: JSON.stringify(body),
    };
    return (await fetch(`${url}/_weir/admin/tenants/default/evidence/${path}`, init)).json() as Promise<T>;
  };
  const { calls } = await admin<Trail>("trail", { evidence });
  const uses = calls
    .toReversed()
    .flatMap(({ purpose = "-", evidence: uses }) =>
      uses.map(
        ({ place, to, action, rule }) =>
          `${purpose}: ${place}${to ? ` to ${to}` : ""}, ${action}${rule ? ` (${rule})` : ""}`,
      ),
    );
  show("Where it went, and why", uses);
  const { attempts, correctedShare, personShare } = await admin<EvidenceReport>("report");
  const percent = (share: number | null): string => `${Math.round((share ?? 0) * 100)}%`;
  show("The report", [
    `${attempts} attempts: ${percent(correctedShare)} corrected automatically, ${percent(personShare)} needed a person`,
  ]);
}

/** Plays each scene through a real gateway, against a scripted model and judge, and prints what each side saw. */
export async function tell({ policy, evidence, objectionable, scenes }: Story): Promise<void> {
  let script: Reply[] = [];
  const openai = await startMock(() => completion((script.length > 1 ? script.shift() : script[0]) as Reply));
  const judge = await startMock(({ body }) =>
    completion({ text: JSON.stringify({ answers: [objectionable.test(lastMessage(body)) ? "yes" : "no"] }) }),
  );
  const gateway = await startGateway({ policy, mocks: { openai, judge } });
  try {
    const weir = new Weir({ url: gateway.url, key: gateway.key, session: "visit-1" });
    await weir.register(evidence);
    for (const { title, purpose, prompt, cites, replies } of scenes) {
      script = [...replies];
      const answer = await ask(weir.with({ purpose, cites: cites ? [evidence.id] : undefined }), prompt);
      const rounds = openai.calls.splice(0).map(({ body }, round) => `model, round ${round + 1}: ${lastMessage(body)}`);
      show(title, [...rounds, `agent: ${answer}`]);
    }
    show(
      "The judge",
      judge.calls.map(({ body }) => lastMessage(body)).filter((question) => objectionable.test(question)),
    );
    await showAccount(gateway, evidence.id);
  } finally {
    await gateway.stop();
    for (const mock of [openai, judge]) mock.stop();
  }
}

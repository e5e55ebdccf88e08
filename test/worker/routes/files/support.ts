import type OpenAI from "openai";
import type { Headers, TestGateway } from "../../../support/gateway.ts";
import { clientsOf, jsonLines, Providers, parseLines } from "./providers.ts";

export const emailOf = (index: number) => `odile.varga${index}@fernhollow.example`;
export const textOf = (index: number) => `Write to ${emailOf(index)} today.`;
export const chatLine = (index: number, content: unknown = textOf(index)) => ({
  custom_id: `r${index}`,
  method: "POST",
  url: "/v1/chat/completions",
  body: { model: "m", messages: [{ role: "user", content }] },
});
export const chatLines = (count: number) => Array.from({ length: count }, (_, index) => chatLine(index));

export async function setUp(gateway: TestGateway, policy: object = {}, headers: Headers = {}) {
  const tenant = await gateway.tenant(policy);
  const later = clientsOf(gateway, tenant.key);
  return { tenant, providers: new Providers(gateway), ...clientsOf(gateway, tenant.key, headers), later };
}

export const upload = (openai: OpenAI, lines: unknown[]) =>
  openai.files.create({ file: new File([jsonLines(lines)], "in.jsonl"), purpose: "batch" });

export async function submit(openai: OpenAI, lines: unknown[]) {
  const { id } = await upload(openai, lines);
  return (
    await openai.batches.create({ input_file_id: id, endpoint: "/v1/chat/completions", completion_window: "24h" })
  ).id;
}

export async function resultsOf(openai: OpenAI, batch: string) {
  const response = await openai.files.content((await openai.batches.retrieve(batch)).output_file_id as string);
  const lines = parseLines(await response.text()).reverse();
  const texts = lines.map((line) => line.response?.body.choices?.[0].message.content);
  return { lines, texts, headers: response.headers };
}

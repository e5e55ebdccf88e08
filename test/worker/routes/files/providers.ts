import type { ServerResponse } from "node:http";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import OpenAI from "openai";
import { randomText } from "../../../support/fakes.ts";
import type { Headers, TestGateway } from "../../../support/gateway.ts";
import type { Received } from "../../../support/upstream.ts";

export const jsonLines = (lines: unknown[]) => `${lines.map((line) => JSON.stringify(line)).join("\n")}\n`;
export const parseLines = (text: string): any[] =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

const textOf = (content: any): string =>
  typeof content === "string" ? content : content.map((part: any) => part.text ?? "").join("");

/** The three providers' files and batches. Each model says back what it was told, and results come in reverse order. */
export class Providers {
  readonly files = new Map<string, { name: string; text: string }>();
  readonly #batches = new Map<string, any>();
  readonly #url: string;
  #starting = "";
  /** What the model says instead. */
  say = (text: string): string | object => text;

  constructor(gateway: TestGateway) {
    this.#url = gateway.upstream.url;
    gateway.upstream.handler = (received, response) => this.#answer(received, response);
  }

  get lastFile() {
    return [...this.files.values()].at(-1) as { name: string; text: string };
  }

  #store(name: string, text: string, prefix = "file-"): string {
    const id = prefix + randomText(12).toLowerCase();
    this.files.set(id, { name, text });
    return id;
  }

  #openAiReply(url: string, body: any) {
    if (url.endsWith("/embeddings"))
      return { object: "list", data: [{ embedding: [0.4111111111111111, 1], index: 0 }] };
    const said = this.say(textOf(body.messages?.at(-1).content ?? body.input));
    if (url.endsWith("/responses")) {
      const content = [{ type: "output_text", text: said }];
      return { id: "resp_1", object: "response", output: [{ type: "message", role: "assistant", content }] };
    }
    const message = { role: "assistant", ...(typeof said === "string" ? { content: said } : said) };
    const usage = { prompt_tokens: 10, completion_tokens: 5 };
    return { object: "chat.completion", usage, choices: [{ index: 0, message, finish_reason: "stop" }] };
  }

  #geminiReply({ request, ...rest }: any) {
    const parts = [{ text: this.say(textOf(request.contents.at(-1).parts)) }];
    return { ...rest, response: { candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] } };
  }

  async #answer({ method, url, body, headers }: Received, response: ServerResponse): Promise<unknown> {
    const [path] = url.split("?");
    const route = `${method} ${path}`;
    const id = /\/(?:files|batches)\/([^/:]+)/.exec(path)?.[1] ?? "";
    const json = headers["content-type"] === "application/json" ? JSON.parse(body) : undefined;
    const batchId = `b${randomText(12).toLowerCase()}`;
    const keep = (batch: object) => this.#batches.set(batchId, batch).get(batchId);

    if (route === "POST /v1/files") {
      const form = await new Response(body, { headers: headers as Headers }).formData();
      const file = form.get("file") as File;
      const stored = this.#store(file.name, await file.text());
      return { id: stored, type: "file", filename: file.name, purpose: form.get("purpose") };
    }
    if (route === "POST /v1/batches") {
      const results = parseLines(this.files.get(json.input_file_id)?.text ?? "").map(({ custom_id, url, body }) => ({
        custom_id,
        response: { status_code: 200, body: this.#openAiReply(url, body) },
        error: null,
      }));
      keep({ id: batchId, ...json, output_file_id: this.#store("output", jsonLines(results.reverse())) });
      return { id: batchId, ...json };
    }
    if (route === "POST /v1/messages/batches") {
      const results = json.requests.map(({ custom_id, params }: any) => {
        const content = [{ type: "text", text: this.say(textOf(params.messages.at(-1).content)) }];
        return { custom_id, result: { type: "succeeded", message: { type: "message", role: "assistant", content } } };
      });
      this.files.set(batchId, { name: "results", text: jsonLines(results.reverse()) });
      return keep({ id: batchId, type: "message_batch", results_url: `${this.#url}${path}/${batchId}/results` });
    }
    if (route === "POST /upload/v1beta/files" && json) {
      this.#starting = json.file.displayName;
      response.setHeader("x-goog-upload-url", `${this.#url}${path}?upload_id=theirs`);
      return {};
    }
    if (url === "/upload/v1beta/files?upload_id=theirs") {
      const name = `files/${this.#store(this.#starting, body, "")}`;
      response.setHeader("x-goog-upload-status", "final");
      return { file: { name, displayName: this.#starting, uri: `${this.#url}/v1beta/${name}` } };
    }
    if (path.endsWith(":batchGenerateContent")) {
      const { requests, fileName } = json.batch.inputConfig;
      const lines = requests?.requests ?? parseLines(this.files.get(fileName.slice(6))?.text ?? "").reverse();
      const results = lines.map((line: any) => this.#geminiReply(line));
      const output = requests
        ? { inlinedResponses: { inlinedResponses: results } }
        : { responsesFile: `files/${this.#store("output", jsonLines(results), "")}` };
      keep({ name: `batches/${batchId}`, metadata: { state: "BATCH_STATE_SUCCEEDED", output }, response: output });
      return { name: `batches/${batchId}`, metadata: { state: "BATCH_STATE_PENDING" } };
    }
    if (/^GET \/v1beta.*:download$/.test(route))
      return void response.writeHead(302, { location: `/download${url}` }).end();
    if (/^GET .*(?:\/content|\/results|:download)$/.test(route)) return void response.end(this.files.get(id)?.text);
    if (method === "GET") return this.#batches.get(id) ?? { object: "list", data: [...this.#batches.values()] };
    // A call that names a file is answered with the file's text.
    const named = [...this.files].find(([stored]) => body.includes(stored))?.[1].text ?? body;
    if (path.endsWith(":generateContent"))
      return this.#geminiReply({ request: { contents: [{ parts: [{ text: named }] }] } }).response;
    return this.#openAiReply(path, { input: named });
  }
}

export function clientsOf(gateway: TestGateway, apiKey: string, headers: Headers = {}) {
  const common = { apiKey, maxRetries: 0, defaultHeaders: headers };
  return {
    openai: new OpenAI({ ...common, baseURL: `${gateway.url}/openai/v1` }),
    anthropic: new Anthropic({ ...common, baseURL: `${gateway.url}/anthropic` }),
    gemini: new GoogleGenAI({ apiKey, httpOptions: { baseUrl: `${gateway.url}/gemini`, headers } }),
  };
}

import type { JsonNode } from "../../../shared/base/json/node.ts";
import { embeddedJson, parseJson } from "../../../shared/base/json/parse.ts";
import { data } from "../../../shared/base/json/shape.ts";
import type { Refusal } from "../../../shared/base/refusal.ts";
import { namedTool, type Tool, upstreamTool } from "../../../shared/policy/tools/tool.ts";
import { idOf, joinMessages, messagesOf, methodOf, rpcError } from "../../../shared/protocols/mcp/mcp.ts";
import { keptPrivate, toClient } from "../../../shared/protocols/mcp/to-client.ts";
import { jsonDocument } from "../../../shared/read/document.ts";
import type { RequestShape } from "../../../shared/read/reader.ts";
import { cutOff, emptyReply, type ServerEvent } from "../../../shared/reply/event-stream.ts";
import { putInStash, readStash, toStash } from "../../objects/stash/client.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { respond } from "../../pipeline/finish.ts";
import type { Route } from "../../pipeline/route.ts";
import type { UpstreamCall } from "../../pipeline/upstream.ts";
import { textOf } from "../../platform/body.ts";
import type { Read } from "./boundary.ts";
import { wholeReply, withResponse } from "./http-reply.ts";
import { keepSchemas } from "./mcp-schemas.ts";
import { afterCall, ToolResults } from "./results.ts";
import { type EventHandler, isStream, relayEvents } from "./tool-stream.ts";

/** The requests of a call that have no answer yet, by id, with the task that each asks about. */
export type Pending = Map<string | number, { tool: Tool; task?: string }>;

/** The messages that a server sends in answer to one HTTP request. */
class McpReply implements EventHandler {
  readonly results: ToolResults;
  /** The rules for what belongs to no single request. */
  readonly general: Tool;
  readonly #call: CallContext;
  readonly #route: Route;
  readonly #pending: Pending;
  readonly #shape: RequestShape;
  #resumable = false;

  constructor(call: CallContext, route: Route, pending: Pending) {
    const { name, upstream } = route;
    const [only, another] = pending.values();
    this.results = new ToolResults(call, route);
    this.general = only && !another ? only.tool : upstreamTool(name, upstream);
    this.#call = call;
    this.#route = route;
    this.#pending = pending;
    this.#shape = toClient((tool) => namedTool(name, upstream, tool).allowed);
  }

  /** One message, with the reply's headers if it is the whole reply. */
  async message(message: JsonNode, from?: Headers): Promise<{ text: string; headers?: Headers }> {
    const id = methodOf(message) === undefined ? idOf(message) : undefined;
    const tool = await this.#toolOf(message, id);
    const read: Read = (rules) => jsonDocument(message, "tool", rules, rules.payload ? this.#shape : data);
    const { body = "", headers } = from
      ? await this.results.reply(tool, from, read)
      : { body: await this.results.text(tool, read), headers: undefined };
    await keepSchemas(this.#call, this.#route, message, body);
    const result = message.get("result");
    const task = (result?.get("task") ?? result)?.get("taskId")?.string;
    if (task !== undefined && id !== undefined && this.#pending.get(id)?.task === undefined)
      await this.#keep(`task ${task}`, tool);
    if (id !== undefined) this.#pending.delete(id);
    return { text: body === message.source ? body : keptPrivate(body), headers };
  }

  async all(root: JsonNode): Promise<string> {
    const texts: string[] = [];
    for (const message of messagesOf(root)) texts.push((await this.message(message)).text);
    return joinMessages(root, texts);
  }

  async data({ id, data: text }: ServerEvent): Promise<string> {
    if (id !== undefined && !this.#resumable) {
      this.#resumable = true;
      await Promise.all([...this.#pending].map(([request, { tool }]) => this.#keep(this.#requestName(request), tool)));
    }
    // The event that primes a client for resuming has an id and no data.
    if (text.trim() === "") return "";
    const root = parseJson(text);
    try {
      return await this.all(root);
    } catch (error) {
      const refusal = afterCall(error);
      const answered = methodOf(root) === undefined ? idOf(root) : undefined;
      if (answered === undefined) throw error;
      // An error in the answer's place keeps the event's id, so that a client does not ask for the answer again.
      this.#pending.delete(answered);
      this.#call.recorder.refused(refusal);
      return this.results.opaque(this.#error(refusal, answered));
    }
  }

  /** A server may close a stream that can be resumed. Otherwise the client would wait for an answer in vain. */
  end(): void {
    if (this.#pending.size > 0 && !this.#resumable) throw cutOff();
  }

  fail(refusal: Refusal): ServerEvent[] {
    const ids = this.#pending.size > 0 ? [...this.#pending.keys()] : [undefined];
    return ids.map((id) => ({ event: "message", data: this.#error(refusal, id) }));
  }

  #error(refusal: Refusal, id: unknown): string {
    return JSON.stringify(rpcError(refusal, this.#call.requestId, id));
  }

  #requestName(id: string | number): string {
    return `request ${this.#call.request.headers.get("mcp-session-id")} ${JSON.stringify(id)}`;
  }

  /** A result may come in a later call, on a resumed stream or for a task, and still falls under its tool's rules. */
  async #keep(name: string, { listedAs }: Tool): Promise<void> {
    const { env, tenant } = this.#call;
    if (listedAs !== undefined && this.#route.upstream.tools?.[listedAs].results) {
      await putInStash(env, toStash(tenant, `mcp ${this.#route.name} ${name}`, listedAs));
    }
  }

  async #toolOf(message: JsonNode, id: string | number | undefined): Promise<Tool> {
    const { env, tenant } = this.#call;
    const { name, upstream } = this.#route;
    const asked = id === undefined ? undefined : this.#pending.get(id);
    const task = asked?.task ?? message.get("params")?.get("taskId")?.string;
    const kept = task !== undefined ? `task ${task}` : !asked && id !== undefined ? this.#requestName(id) : undefined;
    const mayDiffer = kept !== undefined && Object.values(upstream.tools ?? {}).some(({ results }) => results);
    const listedAs = mayDiffer ? await readStash(env, tenant, `mcp ${name} ${kept}`) : undefined;
    return listedAs === undefined ? (asked?.tool ?? this.general) : upstreamTool(name, upstream, listedAs);
  }
}

const isRpc = (root: JsonNode): boolean =>
  (root.kind === "array" ? root.children[0] : root)?.get("jsonrpc") !== undefined;

export const relayMcp = (
  call: CallContext,
  route: Route,
  pending: Pending,
  upstream: UpstreamCall,
): Promise<Response> =>
  withResponse(upstream, async (response) => {
    const { status, headers: from } = response;
    const reply = new McpReply(call, route, pending);
    const { results, general } = reply;
    if (isStream(response)) {
      const { headers } = await results.reply(general, from);
      return relayEvents(call, upstream, { status, headers }, results, reply);
    }
    return upstream.withBody(async (bytes) => {
      if (status === 200 && bytes.length === 0 && pending.size > 0) throw emptyReply();
      const root = embeddedJson(textOf(bytes) ?? "");
      // An empty 202, or an error from something in front of the server.
      if (!root || !isRpc(root)) return wholeReply(call, route, general, response, bytes);
      if (root.kind === "object") {
        const { text, headers } = await reply.message(root, from);
        return respond(call, text, status, headers as Headers);
      }
      const text = await reply.all(root);
      return respond(call, text, status, (await results.reply(general, from)).headers);
    });
  });

import { createParser } from "eventsource-parser";
import { version } from "../../package.json";
import { Failure } from "../failure.ts";
import { secureUrl, send } from "../http.ts";
import { nameOf, parseObject, readText } from "../input.ts";
import { counted, progress } from "../output.ts";

const VERSION_WITH_SESSIONS = "2025-11-25";
const STATELESS_VERSION = "2026-07-28";
const STATELESS_META = {
  "io.modelcontextprotocol/protocolVersion": STATELESS_VERSION,
  "io.modelcontextprotocol/clientCapabilities": {},
};
const TIMEOUT_MS = 30_000;
const MAX_PAGES = 1000;

export interface McpTool {
  name: string;
  inputSchema?: unknown;
}

function toolsIn(listed: unknown, origin: string): McpTool[] {
  if (Array.isArray(listed) && listed.every((tool) => typeof tool?.name === "string" && tool.name)) return listed;
  throw new Failure(
    "usage",
    `${origin} holds no list of tools. It should be the answer to tools/list, like {"tools": […]}.`,
  );
}

/** Takes the JSON-RPC answer to tools/list, its result, or the bare list. */
export async function savedTools(path: string): Promise<McpTool[]> {
  const text = (await readText(path)).trim();
  const saved = parseObject(text.startsWith("[") ? `{"tools":${text}}` : text);
  if (!saved)
    throw new Failure("usage", `${nameOf(path)} is not JSON. Save the server's answer to tools/list as it came.`);
  return toolsIn(((saved.result ?? saved) as { tools?: unknown }).tools, nameOf(path));
}

interface Answer {
  id?: number;
  result?: { tools?: unknown; nextCursor?: string; protocolVersion?: string };
}

/** A stream may carry other messages first, and may stay open afterwards. */
async function answerIn(response: Response, id: number): Promise<Answer | undefined> {
  if (!response.headers.get("content-type")?.includes("text/event-stream")) return parseObject(await response.text());
  let answer: Answer | undefined;
  const parser = createParser({
    onEvent({ data }) {
      const message = parseObject(data);
      if (message?.id === id && !message.method) answer = message;
    },
  });
  for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    parser.feed(text);
    if (answer) break;
  }
  return answer;
}

/** Asks a server for its tools over Streamable HTTP. */
export async function fetchTools(address: string, token?: string): Promise<McpTool[]> {
  const { href, origin } = secureUrl(address);
  const headers: Record<string, string> = {
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const post = (message: object): Promise<Response> =>
    send(href, {
      method: "POST",
      headers,
      body: JSON.stringify({ jsonrpc: "2.0", ...message }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });

  async function ask(id: number, method: string, params: object): Promise<NonNullable<Answer["result"]>> {
    const response = await post({ id, method, params });
    const session = response.headers.get("mcp-session-id");
    if (session) headers["mcp-session-id"] = session;
    const unreadable = (error: Error): never => {
      throw new Failure(
        "failed",
        `${origin} answered ${method} with something that cannot be read (${error.name}). Check that it is an MCP endpoint.`,
      ).because(error);
    };
    const answer = response.ok ? await answerIn(response, id).catch(unreadable) : undefined;
    if (answer?.result) return answer.result;
    const fix = [401, 403].includes(response.status)
      ? "Name the variable that holds its token with --credential."
      : "Check that it is an MCP endpoint, or give its saved tools/list with --tools.";
    throw new Failure("failed", `${origin} did not answer ${method} (status ${response.status}). ${fix}`);
  }

  const hello = { protocolVersion: VERSION_WITH_SESSIONS, capabilities: {}, clientInfo: { name: "weir", version } };
  // The later revision has no handshake: each request says all by itself.
  const greeting = await ask(0, "initialize", hello).catch((error) =>
    error instanceof Failure ? undefined : Promise.reject(error),
  );
  headers["mcp-protocol-version"] = greeting?.protocolVersion ?? STATELESS_VERSION;
  if (greeting) await (await post({ method: "notifications/initialized" })).body?.cancel();
  else headers["mcp-method"] = "tools/list";
  const _meta = greeting ? undefined : STATELESS_META;

  const tools: McpTool[] = [];
  let cursor: string | undefined;
  for (let page = 1; page <= MAX_PAGES; page++) {
    const result = await ask(page, "tools/list", { cursor, _meta });
    tools.push(...toolsIn(result.tools, `The answer of ${origin}`));
    progress(`Listed ${counted(tools.length, "tool")}`);
    cursor = result.nextCursor;
    if (!cursor) return tools;
  }
  throw new Failure(
    "failed",
    `${origin} lists more than ${MAX_PAGES} pages of tools. Give those you need with --tools.`,
  );
}

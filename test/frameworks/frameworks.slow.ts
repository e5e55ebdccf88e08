import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { afterAll, beforeAll, expect, it } from "vitest";
import { type Answer, reply, type Seen, see } from "../support/any-model.ts";
import { useGateway } from "../support/gateway.ts";
import { requireOffline } from "../support/offline.ts";
import { installPython } from "./python.ts";

const PATIENT = { name: "Siobhán O'Halloran", email: "siobhan.oh@gmail.com", born: "1979-06-23" };
const PHONE = "+1 415 555 0132";
const PROMPT = `Book a check-up for ${PATIENT.name}, born on June 23, 1979, whose email is ${PATIENT.email} as before.`;
/** The namespace has no other users. */
const MCP_PORT = 8931;
const RUN_LIMIT_MS = 120_000;

const PROGRAMS = {
  "the OpenAI SDK, with Chat Completions": "openai_chat",
  "the OpenAI SDK, with Responses": "openai_responses",
  "the Anthropic SDK": "anthropic_runner",
  "the Google Gen AI SDK": "gemini_chat",
  LangGraph: "langgraph_agent",
  "the OpenAI Agents SDK": "openai_agents",
  "Pydantic AI": "pydantic_agent",
  "the MCP SDK": "mcp_tools",
};

beforeAll(requireOffline);
const gateway = useGateway();
const home = mkdtempSync(join(tmpdir(), "weir-frameworks-"));
afterAll(() => rmSync(home, { recursive: true }));

/** Gemini's own dialect writes types in capitals. */
const inSmall = (schema: object) =>
  JSON.parse(JSON.stringify(schema).replace(/"type":"\w+"/g, (type) => type.toLowerCase()));

function schemasIn(json: any, [tool]: any[]) {
  const { parameters, input_schema, parametersJsonSchema, parameters_json_schema } = tool.function ?? tool;
  const format = json.response_format?.json_schema ?? json.text?.format ?? json.output_config?.format;
  return {
    tool: inSmall(parameters ?? input_schema ?? parametersJsonSchema ?? parameters_json_schema),
    output: inSmall(format?.schema ?? json.generationConfig.responseSchema),
    isStrict: (tool.function ?? tool).strict ?? json.toolConfig?.functionCallingConfig?.mode === "VALIDATED",
  };
}

/** Uses only what it is shown, and notes where a provider would have kept it from saying that. */
function answer(json: any, { prompts, results, tools }: Seen, misfits: unknown[]): Answer {
  const [, name, born, email] = /for (.+), born on (.+), whose email is (\S+)/.exec(prompts.join("\n")) ?? [];
  const phone = /phone is (.+)\./.exec(results.at(-1) ?? "")?.[1];
  const { tool, output, isStrict } = schemasIn(json, tools);
  const value = phone ? { name, born, phone } : { name, email, born };
  const ajv = addFormats(new Ajv({ strict: false }));
  if (!isStrict) misfits.push("The tool is not strict.");
  if (!ajv.validate(phone ? output : tool, value)) misfits.push(ajv.errors);
  return phone ? { text: JSON.stringify(value) } : { calls: [{ name: "book", input: value }] };
}

it.each(Object.entries(PROGRAMS))("%s runs a tool loop with strict structured output", async (_, program) => {
  const clinic = {
    protocol: "mcp",
    url: `http://127.0.0.1:${MCP_PORT}/mcp`,
    tools: { book: { actions: { person: "allow", email: "allow", birth_date: "allow" } } },
  };
  const tenant = await gateway.tenant({ placeholderNote: true, upstreams: { clinic }, replies: { reveal: ["phone"] } });
  const misfits: unknown[] = [];
  const { upstream } = gateway;
  upstream.handler = (received, response) => {
    try {
      // Anthropic's tool runner leaves the conversation with the provider, and sends only what is new.
      const seen = { ...see(upstream.received[0])!, results: see(received)!.results };
      return reply(received, response, answer(received.json, seen, misfits), upstream.received.length);
    } catch (error) {
      response.statusCode = 400;
      return { error: { message: `The model cannot read ${received.body}: ${error}` } };
    }
  };

  const env = { HOME: home, WEIR_URL: gateway.url, WEIR_KEY: tenant.key, PROMPT, PHONE, MCP_PORT: `${MCP_PORT}` };
  const { stdout } = await promisify(execFile)(installPython(), [`test/frameworks/programs/${program}.py`], {
    env,
    timeout: RUN_LIMIT_MS,
  });

  expect(JSON.parse(stdout)).toEqual({
    calls: [PATIENT],
    booking: { name: PATIENT.name, born: PATIENT.born, phone: PHONE },
  });
  expect(misfits).toEqual([]);
  expect(upstream.received).toHaveLength(2);
  expect(upstream.raw).not.toMatch(/Siobh|siobhan|Halloran|June 23|1979-|555 0132/);
});

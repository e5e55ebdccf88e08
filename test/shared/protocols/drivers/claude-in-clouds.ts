import { AnthropicBedrock } from "@anthropic-ai/bedrock-sdk";
import { AnthropicVertex } from "@anthropic-ai/vertex-sdk";
import type { TestGateway } from "../../../support/gateway.ts";
import { blocksOf, claudeDriver, messageEvents, messageOf } from "./anthropic.ts";
import type { Driver } from "./driver.ts";
import { chunksOf, framesAsEvents, writeFrames } from "./frames.ts";

export const claudeBedrockClient = (gateway: TestGateway, apiKey: string, options: object = {}) =>
  new AnthropicBedrock({ baseURL: `${gateway.url}/bedrock`, apiKey, maxRetries: 0, ...options });

/** An auth client of its own keeps the SDK from looking for Google's credentials. */
export const claudeVertexClient = (gateway: TestGateway, key: string, options: object = {}) =>
  new AnthropicVertex({
    baseURL: `${gateway.url}/gemini/v1`,
    region: "europe-west1",
    projectId: "442079460018",
    authClient: { getRequestHeaders: async () => new Headers({ authorization: `Bearer ${key}` }) } as any,
    maxRetries: 0,
    ...options,
  });

export const claudeOnBedrock: Driver = {
  ...claudeDriver("Claude on Bedrock", "bedrock", claudeBedrockClient),
  decode: framesAsEvents,
  mock: (script, cutting) => async (received, response) => {
    const content = blocksOf(await script(received));
    if (!received.url.endsWith("-stream")) return messageOf(content);
    return writeFrames(response, chunksOf(messageEvents(content, cutting)), cutting?.bytes);
  },
};

export const claudeOnVertex = claudeDriver("Claude on Vertex", "gemini", claudeVertexClient);

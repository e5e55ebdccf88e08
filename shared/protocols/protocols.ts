import type { ProtocolName } from "../policy/protocol-names.ts";
import { anthropic } from "./anthropic/anthropic.ts";
import { bedrock } from "./bedrock/bedrock.ts";
import { gemini } from "./gemini/gemini.ts";
import { openai } from "./openai/openai.ts";
import type { ModelProtocol } from "./protocol.ts";

export const MODEL_PROTOCOLS: Partial<Record<ProtocolName, ModelProtocol>> = { openai, anthropic, gemini, bedrock };

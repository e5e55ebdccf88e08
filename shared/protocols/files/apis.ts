import type { ProtocolName } from "../../policy/protocol-names.ts";
import { anthropicFiles } from "./anthropic.ts";
import type { FileApi } from "./api.ts";
import { geminiFiles } from "./gemini.ts";
import { openAiFiles } from "./openai.ts";

export const FILE_APIS: Partial<Record<ProtocolName, FileApi>> = {
  openai: openAiFiles,
  anthropic: anthropicFiles,
  gemini: geminiFiles,
};

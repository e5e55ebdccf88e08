import type { PresetName } from "../../shared/policy/presets.ts";
import type { PolicySource } from "../../shared/policy/schema.ts";

export const DEFAULT_POLICY_FILE = "weir.json";

export const starterPolicy = (presets: PresetName[] = ["default"]): PolicySource => ({
  extends: presets,
  upstreams: {
    openai: { protocol: "openai", url: "https://api.openai.com", credential: { name: "OPENAI_API_KEY" } },
    anthropic: { protocol: "anthropic", url: "https://api.anthropic.com", credential: { name: "ANTHROPIC_API_KEY" } },
    gemini: {
      protocol: "gemini",
      url: "https://generativelanguage.googleapis.com",
      credential: { name: "GEMINI_API_KEY" },
    },
  },
});

import china from "../../rules/presets/china.json";
import codingAgent from "../../rules/presets/coding-agent.json";
import defaults from "../../rules/presets/default.json";
import finance from "../../rules/presets/finance.json";
import healthcare from "../../rules/presets/healthcare.json";
import support from "../../rules/presets/support.json";

export const PRESETS = { default: defaults, support, healthcare, finance, "coding-agent": codingAgent, china };

export type PresetName = keyof typeof PRESETS;
export const PRESET_NAMES = Object.keys(PRESETS) as PresetName[];

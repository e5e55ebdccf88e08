import type { JsonNode } from "../../../base/json/node.ts";
import { itemsOf } from "../../shapes.ts";
import { signatureIn } from "../../signed.ts";

/** The members of a step that name things, or must return as they are. */
export const STEP_NAMES = "type id call_id name server_name signature";

export const typeOf = (node: JsonNode | undefined): string | undefined => node?.get("type")?.string;

export const isContent = (node: JsonNode): boolean => /^(?:text|image|audio|video|document)$/.test(typeOf(node) ?? "");

export const isCall = (step: JsonNode): boolean => typeOf(step) === "function_call";

export const signatureOf = (step: JsonNode): string | undefined =>
  typeOf(step) === "thought" ? signatureIn(step.get("signature")) : undefined;

/** The texts of a thought. */
export const summaryOf = (step: JsonNode): JsonNode[] =>
  itemsOf(step.get("summary")).flatMap((content) => content.get("text") ?? []);

import type { Origin } from "../decide/call.ts";
import type { JsonNode } from "../json/node.ts";
import { WITHHELD_NOTE } from "../read/media.ts";
import type { RequestShape } from "../read/reader.ts";

/** Makes the value a passage of its own. */
export const passage =
  (origin: Origin, shape: RequestShape): RequestShape =>
  (node, reader) =>
    reader.passage(node, origin, shape);

export const prose: RequestShape = (node, reader) => reader.prose(node);

export const definition: RequestShape = (node, reader) => reader.definition(node);

/** A local tool's result, to which the policy's rules for that tool's fields apply. */
export const toolResult: RequestShape = (node, reader) => reader.payload(node);

/** A part that cannot be read. It gives way to the text part that `note` makes, or is read as `allowed` says. */
export const media =
  (note: (text: string) => object, allowed: RequestShape): RequestShape =>
  (node, reader) => {
    if (reader.admitsMedia()) allowed(node, reader);
    else reader.replace(node, JSON.stringify(note(WITHHELD_NOTE)));
  };

export const itemsOf = (node: JsonNode | undefined): readonly JsonNode[] =>
  node?.kind === "array" ? node.children : [];

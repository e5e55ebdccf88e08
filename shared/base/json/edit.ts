import type { Edit } from "../text.ts";
import type { JsonNode } from "./node.ts";

const MAY_NEED_ESCAPES = /[^ !#-[\]-~]/;

export const escapeForJson = (text: string): string =>
  MAY_NEED_ESCAPES.test(text) ? JSON.stringify(text).slice(1, -1) : text;

/** Moves edits of a string's value onto its source, quotes included, so that untouched escapes stay as written. */
export function liftIntoString(raw: string, edits: readonly Edit[]): Edit[] {
  let shift = 1;
  let backslash = raw.indexOf("\\");
  const lift = (offset: number): number => {
    while (backslash >= 0 && backslash < offset + shift) {
      const length = raw[backslash + 1] === "u" ? 6 : 2;
      shift += length - 1;
      backslash = raw.indexOf("\\", backslash + length);
    }
    return offset + shift;
  };
  return edits.map(({ start, end, text }) => ({ start: lift(start), end: lift(end), text: escapeForJson(text) }));
}

export const replaceNode = (node: JsonNode, json: string): Edit => ({ start: node.start, end: node.end, text: json });

/** Takes members or items out of their container, with the commas that go with them. */
export function removeChildren(parent: JsonNode, removed: ReadonlySet<JsonNode>): Edit[] {
  const edits: Edit[] = [];
  let keptOne = false;
  for (const [index, child] of parent.children.entries()) {
    if (!removed.has(child)) keptOne = true;
    else if (keptOne) edits.push({ start: parent.children[index - 1].end, end: child.end, text: "" });
    else edits.push({ start: child.keyStart, end: parent.children[index + 1]?.keyStart ?? child.end, text: "" });
  }
  return edits;
}

/** Adds an item, or a `"key":value` member, at the end of a container. */
export function appendChild(parent: JsonNode, json: string): Edit {
  return { start: parent.end - 1, end: parent.end - 1, text: parent.children.length > 0 ? `,${json}` : json };
}

/** Sets a member of an object, whether or not it is there. */
export function setMember(parent: JsonNode, key: string, json: string): Edit {
  const member = parent.get(key);
  return member ? replaceNode(member, json) : appendChild(parent, `${JSON.stringify(key)}:${json}`);
}

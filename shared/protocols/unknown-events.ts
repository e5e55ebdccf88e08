import type { JsonNode } from "../base/json/node.ts";
import { MAX_EVENT_CHARS } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import type { ServerEvent } from "../reply/event-stream.ts";
import { isGeneratedFile } from "../reply/generated.ts";
import type { Reply } from "../reply/reply.ts";
import { SEALED } from "../reply/use.ts";

const NAMES = /^(?:type|event_type|event_id|id|item_id|obfuscation|encrypted_content|signature|thoughtSignature)$/;

/** Visits each value that could be a piece of a text, with the place that its other pieces would have. */
function walk(node: JsonNode, place: string, visit: (node: JsonNode, place: string) => void, depth = 0): void {
  if (node.kind === "string") {
    if ((depth > 2 || !NAMES.test(node.key ?? "")) && !isGeneratedFile(node)) visit(node, place);
    return;
  }
  const marks = node.children.filter(({ key }) => key === "type" || key?.endsWith("index"));
  const here = place + marks.map(({ raw }) => raw.slice(0, 64)).join();
  for (const child of node.children) walk(child, `${here}.${child.key?.slice(0, 64)}`, visit, depth + 1);
}

export function holdsText(root: JsonNode): boolean {
  let found = false;
  walk(root, "", () => {
    found = true;
  });
  return found;
}

export interface ReleasedEvent {
  root: JsonNode;
  json: string;
}

export const eventOf = ({ root, json }: ReleasedEvent): ServerEvent => ({
  event: /^[\w.]+$/.exec(root.get("type")?.string ?? "")?.[0],
  data: json,
});

/**
 * Events and parts of a kind that Weir does not know. Any of their strings may be a piece of a longer text, so they wait
 * until the block that they belong to ends, and the strings in the same place are judged together.
 */
export class UnknownEvents {
  readonly #reply: Reply;
  readonly #held = new Map<number | undefined, JsonNode[]>();
  #chars = 0;

  constructor(reply: Reply) {
    this.#reply = reply;
  }

  hold(owner: number | undefined, root: JsonNode): void {
    this.#chars += root.end - root.start;
    if (this.#chars > MAX_EVENT_CHARS) {
      throw new Refusal("upstream_failed", "The upstream sent more events of an unknown kind than Weir can hold.");
    }
    const held = this.#held.get(owner) ?? [];
    held.push(root);
    this.#held.set(owner, held);
  }

  releaseAll(): ReleasedEvent[] {
    return [...this.#held.keys()].flatMap((owner) => this.release(owner));
  }

  release(owner: number | undefined): ReleasedEvent[] {
    const roots = this.#held.get(owner);
    if (!roots) return [];
    this.#held.delete(owner);
    const places = new Map<string, JsonNode[]>();
    for (const root of roots) {
      this.#chars -= root.end - root.start;
      walk(root, "", (node, place) => places.get(place)?.push(node) ?? places.set(place, [node]));
    }
    const texts = new Map([...places.values()].flatMap((pieces) => this.#judge(pieces)));
    const shape = (root: JsonNode): void =>
      walk(root, "", (node) => {
        if (texts.get(node) !== node.string) this.#reply.replace(node, JSON.stringify(texts.get(node)));
      });
    return roots.map((root) => ({ root, json: this.#reply.rewrite(root, shape) }));
  }

  /** A text with something to redact goes out whole in its first piece. If it has nothing, each piece is judged alone. */
  #judge(pieces: JsonNode[]): [JsonNode, string][] {
    const joined = pieces.map((piece) => piece.string).join("");
    const safe = this.#filter(pieces[0], joined);
    if (safe !== joined || pieces.length === 1) return pieces.map((piece, index) => [piece, index === 0 ? safe : ""]);
    return pieces.map((piece) => [piece, this.#filter(piece, piece.string as string)]);
  }

  /** As JSON, so that the key gives context. */
  #filter({ key = "" }: JsonNode, text: string): string {
    const json = this.#reply.filter(JSON.stringify({ [key]: text }), { ...SEALED, json: true });
    return json === "" ? "" : (Object.values<string>(JSON.parse(json))[0] ?? "");
  }
}

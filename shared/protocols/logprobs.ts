import type { JsonNode } from "../base/json/node.ts";
import type { Reply } from "../reply/reply.ts";
import { SEALED } from "../reply/use.ts";

/** Token probabilities are a second copy of the text. They pass only with a reply that had nothing to redact. */
export function tokensMayPass(tokens: readonly JsonNode[], reply: Reply): boolean {
  const spelled = tokens.map((entry) => (entry.get("token") ?? entry).string ?? "").join("");
  const source = tokens.map((entry) => entry.raw).join("\n");
  reply.repeat(() => reply.filter(`${spelled}\n${source}`, SEALED));
  return reply.context.redactions === 0;
}

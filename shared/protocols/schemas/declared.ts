import type { JsonNode } from "../../base/json/node.ts";
import { detach } from "../../base/text.ts";
import type { Asked } from "../../reply/context.ts";

export type DeclaredSchema = [tool: string | undefined, schema: JsonNode | undefined];

/** Copies a request's schemas for its reply, so that the body itself need not wait for the model. */
export function schemasOf(tools: readonly DeclaredSchema[], output: JsonNode | undefined): Asked {
  const copies = tools.flatMap(([tool, schema]): [string, string][] =>
    tool !== undefined && schema?.kind === "object" ? [[detach(tool), detach(schema.raw)]] : [],
  );
  return { toolSchemas: new Map(copies), outputSchema: output?.kind === "object" ? detach(output.raw) : undefined };
}

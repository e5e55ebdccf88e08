import type { JsonNode } from "../../base/json/node.ts";
import type { RequestShape } from "../../read/reader.ts";
import { parsedSchema, schemaOf } from "./request.ts";
import { countUnions, type UnionAllowance, widen } from "./widen.ts";

/** Claude refuses a request whose enforced schemas hold more unions than this. */
const MAX_UNIONS = 16;

export const allowanceFor = (schemas: JsonNode[]): UnionAllowance => ({
  unions: schemas.reduce((left, schema) => left - countUnions(schema), MAX_UNIONS),
});

/** The answer's schema gets the unions that the tools have left. Theirs must not depend on it, since they are history. */
export const schemaBeside =
  (toolSchemas: JsonNode[]): RequestShape =>
  (node, reader) => {
    const allowance = allowanceFor([...toolSchemas, parsedSchema(node)]);
    for (const each of toolSchemas) widen(each, allowance);
    schemaOf(true, allowance)(node, reader);
  };

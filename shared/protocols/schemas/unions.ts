import type { JsonNode } from "../../base/json/node.ts";
import type { RequestShape } from "../../read/reader.ts";
import { parsedSchema, schemaOf } from "./request.ts";
import { countUnions, type UnionAllowance, widen } from "./widen.ts";

/** Claude refuses a request whose enforced schemas hold more unions than this. */
const MAX_UNIONS = 16;

const allowanceFor = (schemas: JsonNode[]): UnionAllowance => ({
  unions: schemas.reduce((left, schema) => left - countUnions(schema), MAX_UNIONS),
});

/**
 * The tools, as one passage. They are history, so they give way to the answer's schema only for the unions that it came
 * with, without which the call would be refused.
 */
export const toolsBeside =
  (
    answer: JsonNode | undefined,
    schemasIn: (tools: JsonNode) => JsonNode[],
    shapeWith: (allowance: UnionAllowance) => RequestShape,
  ): RequestShape =>
  (node, reader) => {
    const taken = answer ? countUnions(parsedSchema(answer)) : 0;
    const shape: RequestShape = (tools, inner) =>
      shapeWith({ unions: allowanceFor(schemasIn(tools)).unions - taken })(tools, inner);
    reader.passage(node, "system", shape, undefined, taken);
  };

/** The answer's schema gets the unions that the tools have left. */
export const schemaBeside =
  (toolSchemas: JsonNode[]): RequestShape =>
  (node, reader) => {
    const allowance = allowanceFor([...toolSchemas, parsedSchema(node)]);
    for (const each of toolSchemas) widen(each, allowance);
    schemaOf(true, allowance)(node, reader);
  };

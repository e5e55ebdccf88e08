import * as z from "zod";
import { errorSchema } from "../../../shared/api/common.ts";
import type { AdminRoute } from "./route.ts";

type JsonSchema = z.core.JSONSchema.JSONSchema;

function jsonSchema(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: "any" });
  return rest;
}

const json = (schema: JsonSchema): object => ({ content: { "application/json": { schema } } });

function parametersOf({ path, params, query }: AdminRoute): object[] {
  const inPath = params && jsonSchema(params, "input").properties;
  const inQuery = query && jsonSchema(query, "input");
  return [
    ...Array.from(path.matchAll(/\{(\w+)\}/g), ([, name]) => ({
      name,
      in: "path",
      required: true,
      schema: inPath?.[name] ?? { type: "string" },
    })),
    ...Object.entries(inQuery?.properties ?? {}).map(([name, schema]) => ({
      name,
      in: "query",
      required: inQuery?.required?.includes(name) ?? false,
      schema,
    })),
  ];
}

function successOf({ response, produces }: AdminRoute): object {
  if (response) return { 200: { description: "Done.", ...json(jsonSchema(response, "output")) } };
  return produces ? { 200: { description: "Done.", content: { [produces]: {} } } } : { 204: { description: "Done." } };
}

export function openApiDocument(routes: readonly AdminRoute[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    paths[route.path] ??= {};
    paths[route.path][route.method.toLowerCase()] = {
      operationId: route.id,
      summary: route.summary,
      "x-least-role": route.role,
      parameters: parametersOf(route),
      requestBody: route.body && json(jsonSchema(route.body, "input")),
      responses: { ...successOf(route), default: { $ref: "#/components/responses/Refusal" } },
    };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Weir admin API", version: "1" },
    servers: [{ url: "/_weir/admin" }],
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: { bearer: { type: "http", scheme: "bearer" } },
      responses: { Refusal: { description: "The cause and its fix.", ...json(jsonSchema(errorSchema, "output")) } },
    },
  };
}

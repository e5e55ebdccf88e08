import { wordsOf } from "../../shared/detect/context/key-words.ts";
import { kindAt } from "../../shared/detect/context/keys.ts";
import { DATA_TYPES } from "../../shared/detect/data-types.ts";
import { credentialName } from "../../shared/detect/secrets/fields.ts";
import type { Place } from "../../shared/detect/types.ts";
import type { ToolRules } from "../../shared/policy/upstream-schema.ts";
import type { McpTool } from "./mcp-tools.ts";

const MAX_DEPTH = 8;
/** References can make a small schema describe a vast tree. */
const MAX_VISITS = 10_000;

/** Kinds of key whose type has another name. */
const TYPE_OF_KIND: Record<string, string> = { role: "person", street: "address", security_code: "card" };
const TYPE_OF_FORMAT: Record<string, string> = { email: "email", "idn-email": "email", ipv4: "ip", ipv6: "ip" };
/** The detector finds these by their form, and so has no list of their keys. */
const TYPE_OF_KEY: [RegExp, string][] = [
  [/(^| )(e ?mails?( address(es)?)?|b?cc|reply to)$|邮箱$/, "email"],
  [/(^| )ip( address(es)?)?$/, "ip"],
];
const SINGLE_VALUES = ["string", "number", "integer"];
const HONEST_TOKEN = /\b(pagina|cursor|continuation|next page)/i;

interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  enum?: unknown;
  properties?: Record<string, Schema>;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

/** A field, or one of the forms that it may take. */
interface Field {
  path: string;
  place: Place;
  schema: Schema;
  depth: number;
}

function resolve(root: Schema, reference: string): unknown {
  const steps = `${reference}`.startsWith("#") ? reference.split("/").slice(1) : [""];
  return steps.reduce<unknown>((node, step) => (node as Record<string, unknown> | undefined)?.[step], root);
}

function fieldsOf(root: Schema): Field[] {
  const fields: Field[] = [{ path: "$", place: {}, schema: root, depth: 0 }];
  for (const field of fields) {
    const { path, place, schema, depth } = field;
    if (depth >= MAX_DEPTH || fields.length > MAX_VISITS) continue;
    const add = (inner: unknown, at: Partial<Field> = {}): void => {
      if (typeof inner === "object" && inner) fields.push({ ...field, ...at, schema: inner, depth: depth + 1 });
    };
    // Policy paths see through arrays, so an item has the path of its list.
    const forms = [schema.$ref && resolve(root, schema.$ref), schema.items, schema.anyOf, schema.oneOf, schema.allOf];
    for (const form of forms.flat()) add(form);
    const siblings = Object.keys(schema.properties ?? {});
    // As a path, a key like `*` would clear its neighbours too.
    for (const key of siblings.filter((name) => /^[^*']+$/.test(name))) {
      const step = /^[\w-]+$/.test(key) ? `.${key}` : `['${key}']`;
      add(schema.properties?.[key], { path: path + step, place: { field: key, parent: place.field, siblings } });
    }
  }
  return fields.filter(({ path }) => path !== "$");
}

function typesOf({ place, schema }: Field): string[] {
  // To clear an object would clear all that is in it.
  if (schema.enum || ![schema.type].flat().some((type) => SINGLE_VALUES.includes(`${type}`))) return [];
  const key = wordsOf(place.field ?? "").join(" ");
  const byForm = TYPE_OF_FORMAT[`${schema.format}`] ?? TYPE_OF_KEY.find(([pattern]) => pattern.test(key))?.[1];
  const kind = kindAt(place);
  const named = byForm ?? (kind && (TYPE_OF_KIND[kind] ?? kind));
  // A `to` or a `recipient` is an address where the schema says so.
  const isMailbox = (!named || kind === "role") && /\be-?mail address/i.test(`${schema.description}`);
  return [named, isMailbox && "email"].filter((type): type is string => DATA_TYPES.has(`${type}`));
}

/**
 * Clears each argument for the one type that its name or format declares. Free text is cleared for nothing, and no
 * argument for a secret.
 */
export function proposeClearances({ inputSchema }: McpTool): ToolRules {
  const cleared: NonNullable<ToolRules["arguments"]> = {};
  const honest = new Set<string>();
  for (const field of fieldsOf((inputSchema ?? {}) as Schema)) {
    const { path, place, schema } = field;
    for (const type of typesOf(field)) cleared[path] = { ...cleared[path], [type]: "allow" };
    const key = place.field ?? "";
    if (credentialName(key) === "token" && HONEST_TOKEN.test(`${schema.description}`)) honest.add(key);
  }
  return {
    ...(Object.keys(cleared).length > 0 && { arguments: cleared }),
    ...(honest.size > 0 && { allowArguments: [...honest] }),
  };
}

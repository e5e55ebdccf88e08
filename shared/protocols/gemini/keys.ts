import type { JsonNode } from "../../base/json/node.ts";
import { type Members, object, type Shape, type Visitor } from "../../base/json/shape.ts";
import { signatureIn } from "../signed.ts";

const snakeCase = (key: string): string => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** The API takes every key in camelCase or snake_case. */
export const bothCases = <V extends Visitor>(members: Members<V>): Members<V> =>
  Object.fromEntries(
    Object.entries(members).flatMap(([key, shape]) => [
      [key, shape],
      [snakeCase(key), shape],
    ]),
  );

export const message = <V extends Visitor>(members: Members<V>): Shape<V> => object(bothCases(members));

/** Reads a member under either spelling. */
export function field(key: string): (node: JsonNode | undefined) => JsonNode | undefined {
  const snake = snakeCase(key);
  return (node) => node?.get(key) ?? node?.get(snake);
}

const thoughtSignature = field("thoughtSignature");

export const signatureOf = (part: JsonNode): string | undefined => signatureIn(thoughtSignature(part));

export const isThought = (part: JsonNode): boolean => part.get("thought")?.raw === "true";

/** A list with one item may be written as that item. */
export const listed = (node: JsonNode | undefined): readonly JsonNode[] =>
  node?.kind === "array" ? node.children : node ? [node] : [];

export const isSpeechModel = (name: string): boolean => /-tts\b/.test(name);

export const isImageModel = (name: string): boolean => /-image\b/.test(name);

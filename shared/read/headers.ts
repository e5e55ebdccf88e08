import { headerValue } from "./codecs.ts";
import type { Reader } from "./reader.ts";

export type HeaderList = [name: string, value: string][];

/** Counters, versions, UUIDs and trace ids: they change from call to call and cannot hold anything personal. */
const INERT_VALUE =
  /^(?:\d{1,4}(?:\.\d{1,3}){0,2}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|00-[\da-f]{32}-[\da-f]{16}-\d\d)$/i;
const STRUCTURAL_NAME =
  /^(?:accept|content-type|anthropic-version|anthropic-beta|openai-beta|x-codex-turn-state|mcp-session-id|mcp-protocol-version|last-event-id)$/;

export const needsScanning = ([name, value]: HeaderList[number]): boolean =>
  !STRUCTURAL_NAME.test(name) && !INERT_VALUE.test(value);

/** Headers as one text, a line each, so that they are read and remembered like any other passage. */
export const joinHeaders = (headers: HeaderList): string =>
  headers.map(([name, value]) => `${name}:${value}`).join("\n");

export const splitHeaders = (text: string): HeaderList =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => [line.slice(0, line.indexOf(":")), line.slice(line.indexOf(":") + 1)]);

export function readHeaders(text: string, reader: Reader): void {
  for (const { 0: line, 1: name, 2: value, index } of text.matchAll(/([^:\n]+):([^\n]*)/g)) {
    const end = index + line.length;
    // It names software: claude-code is no person.
    const place = { field: name, definition: name === "user-agent" };
    if (reader.drops(reader.payloadScope(), name)) reader.edit({ start: index, end, text: "" });
    else reader.encoded({ start: end - value.length, end }, headerValue, value, place);
  }
}

import { placeholdersIn } from "../../support/fakes.ts";
import type { TestGateway } from "../../support/gateway.ts";
import { writeEvents } from "../../support/upstream.ts";

export const EMAIL = "odile.varga@fernhollow.example";

export const eventsIn = (stream: string): any[] =>
  [...stream.matchAll(/^data: (\{.*)$/gm)].map(([, json]) => JSON.parse(json));

/** Has the mock stream these events, given the placeholders that it was sent. */
export function streams(gateway: TestGateway, events: (placeholders: string[]) => string[]): void {
  gateway.upstream.handler = ({ body }, response) => writeEvents(response, events(placeholdersIn(body)));
}

export function answers(gateway: TestGateway, json: (placeholders: string[]) => unknown): void {
  gateway.upstream.handler = ({ body }) => json(placeholdersIn(body));
}

/** Whether any six characters of a key's body are in a text. */
export const leaks = (text: string, key: string): boolean =>
  Array.from({ length: key.length - 9 }, (_, at) => key.slice(at + 4, at + 10)).some((part) => text.includes(part));

export const base64 = (text: string): string => Buffer.from(text).toString("base64");
export const PNG = `iVBORw0KGgo${"A".repeat(81)}`;

import type { ServerResponse } from "node:http";
import { sse } from "../support/upstream.ts";
import { LAST_WORDS, newSecret, toolPhoneOf } from "./planted.ts";
import type { Call } from "./traffic.ts";

const GARBAGE = "<html>\u0001 Bad gateway {";

/** The last text of a request, as it arrived, and the number of its call. */
export function errandIn(body: string): { number: number; text: string } | undefined {
  const [text, number] = [...body.matchAll(/Errand (\d+)\.(?:[^"\\]|\\.)*/g)].at(-1) ?? [];
  return text === undefined ? undefined : { number: Number(number), text: JSON.parse(`"${text}"`) };
}

/** Says the request's text back, with values of its own that must not get through, and suffers the call's fault. */
export function answer({ number, route, fault, faultAt }: Call, heard: string, response: ServerResponse): void {
  const own = route.kind === "tool" ? `Phone ${toolPhoneOf(number)} first.` : `Use ${newSecret()} first.`;
  const text = `${own} ${heard}`;
  if (fault === "error") {
    response.writeHead(429, { "content-type": "application/json" }).end(JSON.stringify({ error: { message: text } }));
    return;
  }
  const whole = route.answer(text, number);
  const events = Array.isArray(whole) ? whole : undefined;
  const bytes = events?.join("") ?? JSON.stringify(whole);
  // Early enough that the text itself is short of its end.
  const textEnds = bytes.search(new RegExp(`${LAST_WORDS}|${route.ending?.source ?? "$"}|_stop|\\.done`));
  const at = Math.floor(textEnds * (fault ? faultAt * 0.7 : 0.5));

  response.setHeader("content-type", events ? "text/event-stream" : "application/json");
  if (fault === "cut") response.end(bytes.slice(0, at));
  else if (fault === "garbage") response.end(events ? garbled(events, at) : bytes.slice(0, at) + GARBAGE);
  else if (fault === "reset" && at === 0) response.socket?.resetAndDestroy();
  else if (fault === "reset") response.write(bytes.slice(0, at), () => response.socket?.resetAndDestroy());
  else if (fault === "stall") at > 0 && response.write(bytes.slice(0, at));
  else if (events) response.write(bytes.slice(0, at), () => response.end(bytes.slice(at)));
  else response.end(bytes);
}

/** The stream with garbage in the place of one event. It goes on to its proper end. */
function garbled(events: string[], at: number): string {
  let end = 0;
  const struck = events.findIndex((event) => {
    end += event.length;
    return end > at;
  });
  return events.with(struck, sse(GARBAGE)).join("");
}

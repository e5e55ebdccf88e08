import { all, list, object, structural } from "../base/json/shape.ts";
import type { Reply } from "../reply/reply.ts";
import { cannotStream, leadsPastWeir, unknownOperation } from "./generic.ts";
import type { ModelProtocol, Operation } from "./protocol.ts";

/** The pattern is tried on `METHOD /path`. A function gets the pattern's first group. */
export type RouteTable = [RegExp, Operation | ((id: string, query: URLSearchParams) => Operation)][];

/** Spelled as the upstream would read it, so that an escape or a spare slash does not make a route unknown. */
export const plainPath = (path: string): string =>
  path
    .replace(/%([2-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/\/+(?=\/|$)/g, "");

/** Routes that hand out a key, a token or a live connection, with which a client would reach the provider by itself. */
const GRANTS_ACCESS =
  /\/(?:realtime|live\/\w+|chatkit\/sessions|tunnels)(?:\/|$)|^POST .*[/:](?:\w*(?:client_?secret|ephemeral_?(?:key|token)|(?:auth|access|session|issue)_?token|api[_-]?key|service_?account)s?|token)$|:bidi|bidirectional/i;
const STREAMS = /[/-]stream$|:(?:server)?[Ss]tream\w*$|[a-z]Stream$|^POST .*\/(?:agentAliases|flows)\//;
const SPEAKS = /^POST .*(?::synthesize|\/(?:text-to-speech|tts|speech)(?:\/[^/]+)?)$/;
const DRAWS = /^POST .*\/(?:videos|(?:imagen|veo)[^/]*:predict\w*)$/;

const unknownDrawing: Operation = { ...unknownOperation, drawn: (body) => body };
const unknownSpeech: Operation = { ...unknownOperation, spoken: (body) => body, answersWithMedia: true };

/** Vertex takes only an access token for the models of its partners. */
export const isVertexPartner = (path: string): boolean => /rawPredict$/i.test(path);

export const routesOf =
  (table: RouteTable): ModelProtocol["operationFor"] =>
  (method, path, query) => {
    const call = `${method} ${plainPath(path)}`;
    for (const [pattern, target] of table) {
      const match = pattern.exec(call);
      if (match) return typeof target === "function" ? target(match[1], query) : target;
    }
    if (GRANTS_ACCESS.test(call)) throw leadsPastWeir("Make the call through Weir itself.");
    if (STREAMS.test(call) || query.get("alt") === "sse" || query.get("stream") === "true") throw cannotStream();
    if (DRAWS.test(call)) return unknownDrawing;
    return SPEAKS.test(call) ? unknownSpeech : unknownOperation;
  };

/** For a route that hands the client a way to the provider that does not lead through Weir. */
export const bypass = (instead: string) => (): never => {
  throw leadsPastWeir(instead);
};

const NAMES = all<Reply>(structural, "id name object type first_id last_id nextPageToken");
const model = object<Reply>(NAMES);

export const models: Operation = {
  ...unknownOperation,
  name: "models",
  reply: object<Reply>({ ...NAMES, data: list(model), models: list(model) }),
};

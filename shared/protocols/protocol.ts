import type { JsonNode } from "../base/json/node.ts";
import type { Refusal } from "../base/refusal.ts";
import type { Edit } from "../base/text.ts";
import type { RequestShape } from "../read/reader.ts";
import type { Asked } from "../reply/context.ts";
import type { ServerEvent, StreamRewriter } from "../reply/event-stream.ts";
import type { Reply, ReplyShape } from "../reply/reply.ts";

/** One route of a model API. It says where the text is; what happens to the text is not its business. */
export interface Operation {
  /** For the audit record. */
  name: string;
  request: RequestShape;
  reply: ReplyShape;
  /** Its calls resend what came before, so a session remembers how each passage was rewritten. */
  history?: boolean;
  /** Missing where a streamed reply could not be rewritten. */
  stream?(reply: Reply): StreamRewriter;
  /** Its reply is a stream even when that is not sent as server-sent events. */
  alwaysStreams?: boolean;
  /** Adds an instruction after the end of the conversation, for asking the model again. */
  withNote?(body: JsonNode, note: string): Edit[];
  /** A reply of Weir's own that says `text`: events if the call asked for a stream, JSON otherwise. */
  canned?(text: string, body: JsonNode): string | ServerEvent[];
  /** The names of what earlier replies had Weir keep and this call needs, through `Reader.recalled`. */
  recalls?(body: JsonNode): string[];
  /** What its reply has to know of the request. It arrives as `reply.context.options.asked`. */
  asked?(body: JsonNode): Asked;
  /** The id of the stored reply or conversation that this call carries on from, or reads. */
  continues?(body: JsonNode | undefined): string | undefined;
}

/** How a protocol takes a credential and words an error. Tool protocols have these too. */
export interface Protocol {
  /** Where the upstream's credential goes unless the policy says. `authorization` takes it as a bearer token. */
  credentialHeader(url: string, sent: Headers): string;
  error(refusal: Refusal, requestId: string): unknown;
}

export interface ModelProtocol extends Protocol {
  /** `path` is what follows the upstream's name, without its query. Throws a `Refusal` for what cannot be read. */
  operationFor(method: string, path: string, query: URLSearchParams): Operation;
}

/** An error's message starts with its code, because some SDKs show nothing else. */
export const messageOf = ({ code, message }: Refusal): string => `${code}: ${message}`;

import type { JsonNode } from "../base/json/node.ts";
import type { Refusal } from "../base/refusal.ts";
import type { Edit } from "../base/text.ts";
import type { HeaderList } from "../read/headers.ts";
import type { RequestShape } from "../read/reader.ts";
import type { Asked } from "../reply/context.ts";
import type { ServerEvent, StreamRewriter } from "../reply/event-stream.ts";
import type { Reply, ReplyShape } from "../reply/reply.ts";
import type { TokenReader } from "../reply/tokens.ts";
import type { Framing } from "./framing.ts";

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
  /** For a stream that is not text in UTF-8, sent as `text/event-stream`. */
  framing?: Framing;
  /** Its reply is a stream even when that is not sent as server-sent events. */
  alwaysStreams?: boolean;
  /** For a stream with no place for an error. So much of it is held back, so that most failures get their status. */
  heldChars?: number;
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
  /** The same for a cache, which many conversations share. Each starts from a copy of its session. */
  drawsOn?(body: JsonNode | undefined): string | undefined;
  /** The same for a summary that only the provider can read. A call with no session of its own joins that one's. */
  resumes?(body: JsonNode): string | undefined;
  /** The model reads texts that the provider keeps, like a summary or a store of files, which may hold placeholders. */
  readsMore?(body: JsonNode): boolean;
  /** For a route on which only the body says what the call is. */
  open?(body: JsonNode): Opened;
  /** What the model reads aloud. Nothing in that can be hidden, since nothing could be restored. */
  spoken?(body: JsonNode): JsonNode | undefined;
  /** What the model makes a picture of. A placeholder in that cannot be restored, and the caller is told. */
  drawn?(body: JsonNode): JsonNode | undefined;
  /** Its reply is a model's own words, though it has no `stream` and no `withNote`. */
  writes?: boolean;
  /** It also takes a multipart form with images or sound in it, and may answer in plain text. */
  takesForm?: boolean;
  /** Its reply may be sound or video, made from a request that was scanned. */
  answersWithMedia?: boolean;
  /** Where its counts of tokens are, if not where the protocol's are. */
  tokensIn?: TokenReader;
}

/** What a body turns out to be. */
export interface Opened {
  operation: Operation;
  body: JsonNode;
  /** Puts the rewritten body back, if it lay inside another. */
  close?(json: string): string | Uint8Array;
  /** Of what `close` gives, if that is not JSON. */
  mediaType?: string;
}

/** A conversation that Weir itself holds with a model: for the judge, the playground and the doctor. */
export interface SimpleCall {
  model: string;
  /** In the place of the protocol's usual one. */
  path?: string;
  system: string;
  /** An earlier message, and the result of a tool that the model then called. */
  earlier?: { message: string; toolResult: string };
  message: string;
  /** For protocols that insist on a limit. */
  maxTokens: number;
}

export interface SimpleRequest {
  target: string;
  headers: HeaderList;
  body: object;
}

/** How a protocol takes a credential and words an error. Tool protocols have these too. */
export interface Protocol {
  /** Where the upstream's credential goes unless the policy says. `authorization` takes it as a bearer token. */
  credentialHeader(url: URL, sent: Headers): string;
  error(refusal: Refusal, requestId: string): unknown;
  errorHeaders?(refusal: Refusal): Record<string, string>;
}

export interface ModelProtocol extends Protocol {
  /** `path` is what follows the upstream's name, without its query. Throws a `Refusal` for what cannot be read. */
  operationFor(method: string, path: string, query: URLSearchParams): Operation;
  simpleRequest(call: SimpleCall): SimpleRequest;
  /** The model's answer to it. */
  simpleAnswer(reply: JsonNode): string;
  /** For the audit record. */
  tokensIn?: TokenReader;
}

/** An error's message starts with its code, because some SDKs show nothing else. */
export const messageOf = ({ code, message }: Refusal): string => `${code}: ${message}`;

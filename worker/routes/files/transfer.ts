import type { JsonNode } from "../../../shared/base/json/node.ts";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { data } from "../../../shared/base/json/shape.ts";
import type { Destination } from "../../../shared/policy/effective.ts";
import { toPoints } from "../../../shared/policy/price.ts";
import type { FileApi, FileRoute } from "../../../shared/protocols/files/api.ts";
import { unknownOperation } from "../../../shared/protocols/generic.ts";
import { modelDestination } from "../../../shared/protocols/model-request.ts";
import { isNameInPath } from "../../../shared/protocols/path-names.ts";
import type { ModelProtocol } from "../../../shared/protocols/protocol.ts";
import { type Document, type ReadingContext, readJson } from "../../../shared/read/document.ts";
import type { HeaderList } from "../../../shared/read/headers.ts";
import type { RequestShape } from "../../../shared/read/reader.ts";
import { ReplyValues } from "../../../shared/reply/values.ts";
import type { Rows } from "../../objects/stash/rows-client.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { type Cleared, clearOrThrow } from "../../pipeline/disclose.ts";
import { forwardedHeaders, readEnvelope } from "../../pipeline/envelope.ts";
import type { Route } from "../../pipeline/route.ts";
import type { Link } from "../../pipeline/sources.ts";
import { readingContextOf } from "../models/read-body.ts";
import { turnOf } from "../models/relay.ts";
import type { Turn } from "../models/turn.ts";
import { BatchRecords } from "./records.ts";

/** A route of a provider's files or batches. */
export interface Place extends FileRoute {
  route: Route;
  protocol: ModelProtocol;
  api: FileApi;
}

/** They describe a body that Weir writes anew. */
const OF_THE_BODY = /^(?:content-type|x-goog-upload-.*)$/;

const destinationOf = ({ tenant }: CallContext, { name }: Route): Destination =>
  modelDestination(tenant.policy.settings, name, unknownOperation);

/** One call on such a route. Its parts are decided as they arrive: first the path and headers, then names, fields and content. */
export class Transfer {
  readonly call: CallContext;
  readonly place: Place;
  readonly records: BatchRecords;
  /** The path, query and headers as they may leave. */
  readonly target: string;
  readonly headers: HeaderList;
  /** What the file or batch that the call creates will lead back to, and the rows there. */
  link: Link | undefined;
  rows: Rows | undefined;
  /** Its session is one that Weir chose, and that no later call can name. */
  readonly hasImpliedSession: boolean;
  #last: Cleared;
  readonly #values = new ReplyValues();

  private constructor(asked: CallContext, place: Place, opening: Cleared, headers: HeaderList) {
    this.hasImpliedSession = asked.session !== opening.call.session;
    this.call = opening.call;
    this.place = place;
    this.records = new BatchRecords(opening.call);
    this.target = opening.texts[0];
    this.headers = headers;
    this.#last = this.#note(opening);
  }

  static async open(call: CallContext, place: Place): Promise<Transfer> {
    const sent = forwardedHeaders(call.request.headers).filter(([name]) => !OF_THE_BODY.test(name));
    const { documents, headers } = readEnvelope(
      place.route.target,
      sent,
      readingContextOf(call, place.route, unknownOperation),
      isNameInPath,
    );
    const opening = await clearOrThrow(call, { destination: destinationOf(call, place.route), documents });
    return new Transfer(call, place, opening, headers(opening.texts[1]));
  }

  get destination(): Destination {
    return destinationOf(this.call, this.place.route);
  }

  get reading(): ReadingContext {
    return readingContextOf(this.call, this.place.route, unknownOperation);
  }

  /** The last decision, with all the values that the call has sent outside the lines of a batch. */
  get cleared(): Cleared {
    const last = this.#last;
    return this.call.session === undefined ? { ...last, decided: { ...last.decided, values: this.#values } } : last;
  }

  /** For the reply, apart from the results in it. */
  get turn(): Turn {
    return turnOf(this.cleared, this.place.route, unknownOperation, {});
  }

  /** Without a session, all that is decided here shares the budget of one call. */
  async clear(documents: Document[], call = this.call): Promise<Cleared> {
    const budget = toPoints(this.#last.decided.summary.remaining);
    const isCapped = call.session === undefined && call.recorder.record.cost > 0;
    const capped = isCapped ? { ...call, limits: { ...call.limits, budget } } : call;
    const cleared = await clearOrThrow(capped, { destination: this.destination, documents });
    this.#last = this.#note(cleared);
    return cleared;
  }

  async clearJson(root: JsonNode, shape: RequestShape = data): Promise<string> {
    return (await this.clear([readJson(root, shape, this.reading, "user")])).texts[0];
  }

  /** The same for the fields of a form, or a file's metadata. */
  async clearFields<Fields extends object>(fields: Fields): Promise<Fields> {
    return JSON.parse(await this.clearJson(parseJson(JSON.stringify(fields))));
  }

  /** What the rows of a session's batch need: its values, as this key may have them. */
  inSession(call: CallContext): Promise<Cleared> {
    return clearOrThrow(call, { destination: this.destination, documents: [] });
  }

  /** Keeps none of its texts. */
  #note({ kind, call, decided }: Cleared): Cleared {
    if (decided.kind === "passed" && call.session === undefined) this.#values.update(decided.replyValues);
    return { kind, call, texts: [], edits: [], decided: { ...decided, unsaved: undefined } };
  }
}

import type { JsonNode } from "../../../shared/base/json/node.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Edit, Span } from "../../../shared/base/text.ts";
import { countPlaceholders, holdsPlaceholder, idOf, masksIn } from "../../../shared/decide/placeholders/placeholder.ts";
import type { PackedReplyValues } from "../../../shared/decide/reply-values.ts";
import { modelReadingRules } from "../../../shared/protocols/model-request.ts";
import type { Operation } from "../../../shared/protocols/protocol.ts";
import { checkMessageCount, type Document, type ReadingContext, readJson } from "../../../shared/read/document.ts";
import { withFiles } from "../../../shared/read/files.ts";
import type { RequestShape } from "../../../shared/read/reader.ts";
import type { ReplyOptions } from "../../../shared/reply/context.ts";
import { ShownLines } from "../../../shared/reply/escaping/shown.ts";
import { Mentions } from "../../../shared/reply/mentions.ts";
import type { Additions } from "../../objects/session/client.ts";
import type { CallContext } from "../../pipeline/context.ts";
import type { Cleared } from "../../pipeline/disclose.ts";
import { serialOf } from "../../pipeline/effective-policy.ts";
import type { Route } from "../../pipeline/route.ts";
import { cachedRequest, withCachedTools } from "./cached-request.ts";
import { mentionedEarlier } from "./earlier-mentions.ts";
import { optionsOfStored } from "./fetched-later.ts";
import { admitStores } from "./file-stores.ts";
import { sessionDrawingOn, storedElsewhere, takeOverStored } from "./inherited.ts";
import { recall, sessionBehind, sessionThatMade } from "./pending-writes.ts";
import { askedByStored } from "./questions.ts";
import { metMedia, uploadedIn } from "./uploaded-files.ts";

/** The body of a call to a model, or of one line of a batch. */
export interface ReadBody {
  /** The caller's, or that of the stored reply, cache or compaction which the body goes on from. */
  session: string | undefined;
  /** Empty for a call with no body. */
  documents: Document[];
  additions: Additions | undefined;
  /** What the files that it names held when this caller uploaded them. */
  uploadedValues: PackedReplyValues[];
  /** What its reply has to know of it, once it has been decided. It throws if that form of it may not be sent. */
  optionsAfter(cleared: Cleared): ReplyOptions;
}

export const readingContextOf = ({ tenant }: CallContext, route: Route, operation: Operation): ReadingContext => ({
  cacheScope: `${serialOf(tenant.policy)} ${route.name} ${operation.name}`,
  rulesFor: modelReadingRules(tenant.policy.settings, route.name),
  stableId: (value) => idOf(tenant.keys, `users of ${route.name}`, "id", value, 0),
});

const withUploaded = (context: ReadingContext, uploaded: string[]): ReadingContext => ({
  ...context,
  cacheScope: `${context.cacheScope} ${uploaded.join()}`,
  rulesFor: (...of) => ({ ...context.rulesFor(...of), uploaded }),
});

const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

/** How many placeholders a part of the body has once these edits are made. */
const placeholdersIn = (node: JsonNode, edits: readonly Edit[]): number =>
  edits.reduce(
    (sum, edit) => sum + (overlaps(edit, node) ? countPlaceholders(edit.text) : 0),
    countPlaceholders(node.raw),
  );

const cannotSpeak = (): Refusal =>
  new Refusal(
    "blocked",
    'The text holds something that the policy hides, and its placeholder would be read aloud. Leave it out, or if it is a value, set its type to "allow" on this upstream.',
  );

/** `outer` is the line of a batch that the body stands in, with a shape for all of that. */
export async function readBody(
  call: CallContext,
  route: Route,
  operation: Operation,
  body: JsonNode | undefined,
  outer?: { root: JsonNode; shape: RequestShape },
): Promise<ReadBody> {
  await admitStores(call, route, operation, body);
  const [stored, cache] = [operation.continues?.(body), operation.drawsOn?.(body)];
  const continued = stored ?? cache;
  const resumed = body && !continued && call.session === undefined ? operation.resumes?.(body) : undefined;
  const named = continued ?? resumed;
  const [source, cached] = named
    ? await Promise.all([
        (stored ? sessionBehind : sessionThatMade)(call, named),
        cache && body ? cachedRequest(call, cache) : undefined,
      ])
    : [];
  const isApart = stored && source ? !(await takeOverStored(call, source)) : false;
  if (isApart && body) throw storedElsewhere();
  // Fetching a reply adds nothing to the caller's session, so the reply's own can serve.
  const joined = isApart ? source : (call.session ?? source);
  const additions = continued && operation.history ? { continues: true } : undefined;
  if (!body) {
    const options = stored && source ? await optionsOfStored(call, stored, source) : {};
    return { session: joined, documents: [], additions, uploadedValues: [], optionsAfter: () => options };
  }

  const [earlier, askedBefore] =
    continued || source
      ? await Promise.all([
          mentionedEarlier(call, [source, joined], cached?.markerRefs),
          stored ? askedByStored(call, stored) : undefined,
        ])
      : [];
  if (operation.history) checkMessageCount(body);
  const names = operation.recalls?.(body) ?? [];
  const readsMore = Boolean(continued || operation.readsMore?.(body));
  const context = readingContextOf(call, route, operation);
  context.asked = askedBefore;
  if (names.length > 0) context.recalled = await recall(call, names);
  const read = (how: ReadingContext): Promise<Document> =>
    withFiles(call.tenant.id, () => readJson(outer?.root ?? body, outer?.shape ?? operation.request, how));
  const first = await read(context);
  const { ids, values } = metMedia(first) ? await uploadedIn(call, route, body.raw) : { ids: [], values: [] };
  const document = ids.length > 0 ? await read(withUploaded(context, ids)) : first;
  // A session for each line of a batch would be too many.
  const drawsOnCache =
    cache && !stored && source !== undefined && operation.history && !(outer && call.session === undefined);
  const session = drawsOnCache ? await sessionDrawingOn(call, source, document.passages) : joined;

  return {
    session,
    documents: [document],
    additions,
    uploadedValues: values,
    optionsAfter({ edits, decided }) {
      const spoken = operation.spoken?.(body);
      if (spoken && (holdsPlaceholder(spoken.raw) || edits[0].some((edit) => overlaps(edit, spoken))))
        throw cannotSpeak();
      const drawn = operation.drawn?.(body);
      if (drawn) call.recorder.count("unrestored", placeholdersIn(drawn, edits[0]));
      const asked = withCachedTools(operation.asked?.(body), cached);
      const withUrls = Boolean(decided.values?.size || values.length > 0 || asked?.stored);
      const knowsAllMasks = !continued && !source && ids.length === 0 && decided.kind === "passed";
      const mentions = new Mentions(document.passages, withUrls, earlier);
      mentions.anyPlaceholder ||= readsMore || ids.length > 0;
      return {
        asked,
        mentions,
        shown: new ShownLines(body.source, edits[0], !readsMore && ids.length === 0),
        masks: knowsAllMasks ? masksIn(decided.rewrites) : undefined,
      };
    },
  };
}

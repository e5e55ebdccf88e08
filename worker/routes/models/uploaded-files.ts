import type { PackedReplyValues } from "../../../shared/decide/reply-values.ts";
import { fileIdsIn, resourceOf } from "../../../shared/protocols/files/references.ts";
import type { Document } from "../../../shared/read/document.ts";
import { ReplyValues } from "../../../shared/reply/values.ts";
import type { CallContext } from "../../pipeline/context.ts";
import type { Cleared } from "../../pipeline/disclose.ts";
import type { Route } from "../../pipeline/route.ts";
import { openRows, type Source, sourceOf } from "../../pipeline/sources.ts";
import { admitFile } from "./file-evidence.ts";

/** Each is a call to an object. Any further ones are media. */
const MAX_FILES = 100;

export const VALUES_ROW = "values";

/** The files that a request names by id, and that Weir read when they were uploaded. */
export interface Uploaded {
  ids: string[];
  /** What this caller's own uploads held. */
  values: PackedReplyValues[];
}

/** A file by id is media to a first reading, so a request with none costs nothing here. */
export const metMedia = ({ passages }: Document): boolean =>
  passages.some(({ counts }) => counts.unscanned + counts.withheld.length > 0);

/** The files that some JSON names and that were uploaded through Weir. */
export async function filesNamedIn(call: CallContext, route: Route, json: string): Promise<[id: string, Source][]> {
  const found = await Promise.all(
    fileIdsIn(json)
      .slice(0, MAX_FILES)
      .map(async (id): Promise<[string, Source][]> => {
        const source = await sourceOf(call, route, resourceOf(id, route.upstream.url));
        return source?.kind === "file" ? [[id, source]] : [];
      }),
  );
  return found.flat();
}

export async function uploadedIn(call: CallContext, route: Route, json: string): Promise<Uploaded> {
  const found = await Promise.all(
    (await filesNamedIn(call, route, json)).map(async ([id, source]) => {
      await admitFile(call, source);
      const values = await (await openRows(call, source.stash))?.rows.get(VALUES_ROW);
      return { id: source.unread ? [] : id, values: values === undefined ? [] : JSON.parse(values) };
    }),
  );
  return { ids: found.flatMap(({ id }) => id), values: found.flatMap(({ values }) => values) };
}

/** A decision, with more values for its reply. */
export function withValues(cleared: Cleared, more: readonly PackedReplyValues[]): Cleared {
  if (more.length === 0) return cleared;
  const { call, decided } = cleared;
  const values = decided.values ?? new ReplyValues();
  if (call.session !== undefined) return { ...cleared, decided: { ...decided, values: values.extended(more) } };
  for (const packed of more) values.update(packed);
  return { ...cleared, decided: { ...decided, values } };
}

import { embeddedJson } from "../base/json/parse.ts";
import { all, data } from "../base/json/shape.ts";
import { MAX_NAME_LENGTH } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { type Codec, reencoding } from "../read/codecs.ts";
import type { RequestShape } from "../read/reader.ts";

/** A value that cannot hold just any text. If something in it is hidden, `mend` gets its JSON and makes that valid, or throws. */
export const mendedBy =
  (mend: (json: string) => string, shape: RequestShape = data): RequestShape =>
  (node, reader) =>
    reader.through(node, reencoding(mend), shape);

const cannotHide = (what: string, instead: string): Refusal =>
  new Refusal("blocked", `${what} holds something that the policy hides, and would be invalid without it. ${instead}`);

const asLabels: Codec = (edits) =>
  edits.map((edit) => ({
    ...edit,
    text: edit.text
      .toLowerCase()
      .replace(/[[\]]/g, "")
      .replace(/[^\w"-]/g, "-"),
  }));

/** A cloud's labels take neither brackets nor capitals, so `[EMAIL_j6qgan2r]` becomes `email_j6qgan2r`. */
export const labels: RequestShape = (node, reader) => reader.through(node, asLabels, data);

/** An object with a latitude and a longitude, which have to stay numbers. */
export const coordinates = mendedBy((json) => {
  const numbers = json.replace(/("(?:latitude|longitude)"\s*:\s*)"(-?\d+(?:\.\d+)?)"/g, "$1$2");
  if (embeddedJson(numbers)?.children.some(({ key, kind }) => key?.endsWith("itude") && kind !== "number")) {
    throw cannotHide("The location", 'Leave it out, or set the action for coordinates to "generalize" or "allow".');
  }
  return numbers;
});

/** A step of a path or a query's value that is one long run of letters and digits. */
const KEY_IN_LINK = /(?<=[^/]\/|=)(?=[\w.~+-]*\d)(?=[\w.~+-]*[a-z])[\w.~+-]{16,}(?:%3D|=)*(?=[/&#?]|$)/gi;

/** An address that has to work. The keys in it are sent on purpose, like those in headers, and the rest is scanned. */
export function link(what: string, instead: string): RequestShape {
  const refuse: Codec = () => {
    throw cannotHide(what, instead);
  };
  return (node, reader) => {
    if (!/^https?:\/\//i.test(node.string ?? "")) return reader.data(node);
    const rest = (node.string as string).replace(KEY_IN_LINK, "");
    reader.encoded(node, refuse, rest, { field: node.key });
  };
}

export const mcpAddress = link("An MCP server's address", "Send that in the server's headers instead.");

const PLACEHOLDER_IDS = /(?<=\[[A-Z\d_]{1,90}_)[a-z]\d[a-z\d]{6}/g;

/** Providers track abuse by a user's id, so its placeholders get ids that do not change from one conversation to the next. */
export const userId: RequestShape = (node, reader) => {
  const mend = (json: string): string =>
    json.replace(PLACEHOLDER_IDS, (id, at) => reader.stableId(`${at} ${node.string ?? node.raw}`) ?? id);
  (node.end - node.start > MAX_NAME_LENGTH ? data : mendedBy(mend))(node, reader);
};

/** OpenAI's members that name the end user. */
export const USER_IDS = all(userId, "user safety_identifier prompt_cache_key");

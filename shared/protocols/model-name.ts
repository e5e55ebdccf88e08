import { data, structural } from "../base/json/shape.ts";
import type { RequestShape } from "../read/reader.ts";

/** Ids, ARNs, paths, `ft:gpt-4o:acme::9x`, `@cf/meta/llama`, `claude-sonnet-4@20250514`, `claude-opus-4[1m]`. */
const NAME = /^[\w.:/\\@+=~[\]-]{1,2048}$/;
const EMAIL = /\w@[\w.-]{1,255}\.[a-z]{2}/i;
/** A long run with capitals and digits in it is more like a key. A hash in a path has no capitals. */
const isKeyLike = (run: string): boolean => run.length >= 20 && /[A-Z]/.test(run) && /\d/.test(run);
/** Vertex's endpoints go by numbers, which are longer than a card's. */
const HAS_LETTER_OR_IS_ID = /[a-z]|^\d{17,}$/i;

const looksLikeModel = (name: string): boolean =>
  NAME.test(name) && HAS_LETTER_OR_IS_ID.test(name) && !EMAIL.test(name) && !name.split(/[\W_]/).some(isKeyLike);

const model: RequestShape = (node, reader) => (looksLikeModel(node.string ?? "") ? structural : data)(node, reader);

/** Many models are called like people, so a name is not scanned. Anything else in its place is. */
export const MODEL = { model };

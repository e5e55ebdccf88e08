import type { JsonNode } from "../base/json/node.ts";
import { credentialName } from "../detect/secrets/fields.ts";
import { isStandIn } from "../detect/secrets/stand-ins.ts";
import { isKey } from "../detect/secrets/values.ts";
import { splitWords } from "../detect/secrets/words.ts";

/** With one of these words a name means a credential and nothing else. A `token` may be a coin, and an `authorization` a decision. */
const SURE_WORD =
  /key|jwt|bearer|^(?:access|o?auth|api|refresh|session|id|secret|private|security|[cx]srf|bot|app|user|admin|personal|x|proxy)(?:token)?$/;
const SCHEME = /^(?:Bearer|Basic|Token|Bot|Api-?Key|OAuth|SSWS|Digest) /i;
/** Weir's own placeholder or mask. Deciding restores it toward the upstream that handed it out, or refuses the call. */
const MARKER = /^\[[A-Z][A-Z\d_]*\]$|\[[A-Z][A-Z\d_]*_[a-z]\d[a-z\d]{6}(?:_\d[a-z])?\]/;
const PLAIN_LIMIT_CHARS = 64;
const RECORD_LIMIT_CHARS = 400;

function isPlainText(text: string): boolean {
  if (text.length > PLAIN_LIMIT_CHARS || SCHEME.test(text)) return false;
  // An SDK that is given `changeme` for a key sends it, and the tool would try that before Weir's credential.
  return !isStandIn(text) && !/^(?:unused|test)$/i.test(text) && !text.split(" ").some(isKey);
}

function isPlainValue({ kind, string, raw, children }: JsonNode): boolean {
  if (kind !== "object" && kind !== "array") return kind === "literal" || isPlainText(string ?? raw);
  const isPlainMember = (child: JsonNode): boolean =>
    !/^(?:pass|pw|pin)/i.test(child.key ?? "") && !credentialName(child.key ?? "") && isPlainValue(child);
  return raw.length <= RECORD_LIMIT_CHARS && children.every(isPlainMember);
}

/** Whether a field that is named like a token holds something else, such as a page's cursor or `USDC`. */
export function holdsNoCredential(key: string, value: JsonNode | string, isArgument: boolean): boolean {
  if (/[^ -~]/.test(key) || splitWords(key).some((word) => SURE_WORD.test(word))) return false;
  const text = typeof value === "string" ? value : value.string;
  if (isArgument && text !== undefined && MARKER.test(text) && !SCHEME.test(text)) return true;
  return typeof value === "string" ? isPlainText(value) : isPlainValue(value);
}

import type { JsonNode } from "../base/json/node.ts";
import { credentialName } from "../detect/secrets/fields.ts";
import { isStandIn } from "../detect/secrets/stand-ins.ts";
import { isKey } from "../detect/secrets/values.ts";
import { splitWords } from "../detect/secrets/words.ts";
import type { PayloadRules } from "../policy/tools/payload-rules.ts";

/** With one of these words a name means a credential and nothing else. A `token` may be a coin, and an `authorization` a decision. */
const SURE_WORD =
  /key|jwt|bearer|^(?:access|o?auth|api|refresh|session|id|secret|private|security|[cx]srf|bot|app|user|admin|personal|x|proxy)(?:token)?$/;
const SCHEME = /^(?:Bearer|Basic|Token|Bot|Api-?Key|OAuth|SSWS|Digest) /i;
/** Weir's own placeholder or mask. Deciding restores it toward the upstream that handed it out, or refuses the call. */
const MARKER = /^\[[A-Z][A-Z\d_]*\]$|\[[A-Z][A-Z\d_]*_[a-z]\d[a-z\d]{6}(?:_\d[a-z])?\]/;
const USER_AND_PASSWORD = /^[^\s:]+:\S+$/;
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

/** A coin's symbol or address, a small number, or nothing. */
const SYMBOL = /^(?:(?!ADMIN|ROOT|PASS)[A-Z]{2,5}|0x[\da-fA-F]{40}|\d{0,3})$/;
const DECISION =
  /^(?:[a-z]{2,12}[ _-])?(?:approved|authori[sz]ed|granted|denied|declined|rejected|pending|required|expired|revoked|verified)$|^(?:none|valid|invalid|missing|ok|yes|no)$/i;
const DESCRIBES = /^(?:symbol|ticker|name|chain|chain_?id|network|decimals|type|kind|status|amount|balance|price)$/i;

/** A password may be any word or number, and detection would not know it. So a result passes only the forms that are known. */
function isKnownHarmless(value: JsonNode | string): boolean {
  if (typeof value === "string") return SYMBOL.test(value) || DECISION.test(value);
  const { kind, string, raw, children } = value;
  if (kind !== "object" && kind !== "array") return kind === "literal" || isKnownHarmless(string ?? raw);
  return children.every(
    (child) => (child.children.length === 0 && DESCRIBES.test(child.key ?? "")) || isKnownHarmless(child),
  );
}

/** Whether a field that is named like a token holds something else, such as `USDC` or, in an argument, a page's cursor. */
export function holdsNoCredential(key: string, value: JsonNode | string, rules: PayloadRules): boolean {
  const isArgument = rules.of === "arguments";
  if (!isArgument && !rules.plainTokens) return false;
  if (/[^ -~]/.test(key) || splitWords(key).some((word) => SURE_WORD.test(word))) return false;
  const text = typeof value === "string" ? value : value.string;
  if (isArgument && text !== undefined && MARKER.test(text) && !SCHEME.test(text)) return true;
  if (!(typeof value === "string" ? isPlainText(value) : isPlainValue(value))) return false;
  if (isArgument) return /token/i.test(key) || !USER_AND_PASSWORD.test(text ?? "");
  return rules.plainTokens !== "known" || isKnownHarmless(value);
}

import { Buffer } from "node:buffer";
import { isExpression } from "./code.ts";
import { hasPasswordPair, hasUrlPassword, urlToken } from "./connections.ts";
import { isKeyMaterial } from "./key-material.ts";
import { isDummy } from "./stand-ins.ts";
import {
  isBareKey,
  isBarePassword,
  isChosenKey,
  isEnvPassphrase,
  isEnvPassword,
  isKey,
  isOptionPassword,
  isPassword,
  isSecurityAnswer,
  isSpacedPassword,
  isStatedPassphrase,
  isStatedPassword,
  isStatedWordPassword,
  isTagPassword,
  isToken,
  isUnnamedPassword,
  isWordPassword,
} from "./values.ts";
import { countDigits, isGenerated, isJumble, isScrambled, splitWords, wordSet } from "./words.ts";

const MIN_LONG_TOKEN_CHARS = 16;
const MIN_STRETCH_CHARS = 12;
/** How elliptic-curve, RSA and SSH public keys begin in base64. */
const PUBLIC_KEY = /^(?:MFkwEw|MCowBQ|MIIBIjAN|MIGfMA0|AAAA[BCE])/;
const MIN_SPELLED_CHARS = 3;

const isMixedCaseToken = (value: string): boolean => {
  const body = value.slice(4);
  return /[a-z]/.test(body) && /[A-Z]/.test(body) && isToken(value);
};

/** Has a long random stretch, which a name with a version or a short hash in it has not. */
const isLongToken = (value: string): boolean =>
  value.length >= MIN_LONG_TOKEN_CHARS &&
  isToken(value) &&
  (isScrambled(value) || value.split(/[-_/]/).some((part) => part.length >= MIN_STRETCH_CHARS && isKey(part)));

/** `user:password`, or a key as the user with no password. `1000:1000` and `app:app` are a user and a group. */
function isUserPassword(value: string): boolean {
  const colon = value.indexOf(":");
  const [user, password] = [value.slice(0, colon), value.slice(colon + 1)];
  if (password === "") return isLongToken(user);
  return user !== password && !/^\d+$/.test(user) && !/^:|^\w+\(\w+\(/.test(password) && isPassword(password);
}

/** Only what the other rules would cut short. A last `)` alone closes the sentence's bracket, and `&next=` begins a parameter. */
const isOddPassword = (value: string): boolean =>
  /[<>()[\]].|^[&=]|[<>([]$/.test(value) &&
  !/<\/|&[a-z_]{2,}=/.test(value) &&
  isGenerated(value) &&
  !isExpression(value);

export const isBasicCredentials = (value: string): boolean =>
  /^[A-Za-z\d+/]{8,}=*$/.test(value) && /^[\w.@-]+:[ -~]+$/.test(Buffer.from(value, "base64").toString("latin1"));

export const isHeaderCredentials = (value: string): boolean => isBareKey(value) || isBasicCredentials(value);

export const holdsSessionCookie = (cookies: string): boolean =>
  cookies.split(/; ?/).some((cookie) => {
    const value = cookie.slice(cookie.indexOf("=") + 1);
    return /^[^=]*(?:sess|sid|auth|token|jwt)/i.test(cookie) ? isKey(value) : isLongToken(value);
  });

/** No word list of a wallet holds these, and no sentence of twelve words does without them. */
const GRAMMAR = wordSet("the and for you your with are not was has its which should");

const SPELLING_GLUE = wordSet(`
  then and followed by the a an number numbers digit digits capital uppercase lowercase upper lower case small big
  letter letters word symbol sign mark point all caps with finally as in`);

function isSpelled(value: string): boolean {
  const characters = value.split(/[ ,-]+/).filter((word) => word === "A" || !SPELLING_GLUE.has(word.toLowerCase()));
  const isAnnounced = /capital|case|followed by|then/i.test(value);
  return characters.length >= (isAnnounced ? MIN_SPELLED_CHARS - 1 : MIN_SPELLED_CHARS);
}

const isSpelledInChinese = (value: string): boolean =>
  /\p{Script=Han}| /u.test(value) &&
  !/^[!-~]{4,}[，, ]/.test(value) &&
  (value.match(/[A-Za-z\d零〇幺一二两三四五六七八九号线杠]/g)?.length ?? 0) >= MIN_SPELLED_CHARS;

/** What the `check` of a secret rule may name. None is a checksum: a key with one wrong character is still a leak. */
export const SECRET_CHECKS: Record<string, (value: string) => boolean> = {
  token: isToken,
  "mixed-case-token": isMixedCaseToken,
  "long-token": isLongToken,
  key: isKey,
  "bare-key": isBareKey,
  "stated-key": (value) => isBareKey(value) && (countDigits(value) >= 3 || isLongToken(value)),
  password: isPassword,
  "bare-password": isBarePassword,
  "default-password": (value) => isOptionPassword(value) && !/^[\d:-]{1,5}$/.test(value),
  "generated-password": isOddPassword,
  generated: (value) => isGenerated(value) && !isExpression(value),
  jumble: isJumble,
  "env-password": isEnvPassword,
  "env-passphrase": isEnvPassphrase,
  "option-password": isOptionPassword,
  "word-password": isWordPassword,
  "tag-password": isTagPassword,
  "unnamed-password": isUnnamedPassword,
  "spaced-password": isSpacedPassword,
  "stated-word-password": isStatedWordPassword,
  "stated-passphrase": isStatedPassphrase,
  "chosen-key": isChosenKey,
  "security-answer": isSecurityAnswer,
  "recovery-codes": (codes) => /^[^\s,]*\d/.test(codes) && !isDummy(codes),
  scrambled: (value) => isScrambled(value) && isToken(value) && !PUBLIC_KEY.test(value),
  "stated-password": isStatedPassword,
  "user-password": isUserPassword,
  "url-token": (value) => isLongToken(value.slice(0, urlToken(value).end)),
  "url-credentials": hasUrlPassword,
  "connection-pairs": hasPasswordPair,
  "header-credentials": isHeaderCredentials,
  cookies: holdsSessionCookie,
  webhook: (url) => isToken(url.split(/[/=]/).findLast((part) => part.length > 6) ?? ""),
  "key-material": isKeyMaterial,
  "seed-phrase": (value) => !splitWords(value).some((word) => GRAMMAR.has(word)),
  spelled: isSpelled,
  "chinese-spelled": isSpelledInChinese,
};

import { Refusal } from "../../base/refusal.ts";

/** Servers differ in how often they decode a path. */
const MAX_DECODINGS = 3;

/** `*` stands for any run of characters. Taking each piece at its first place keeps this linear. */
function fits(pattern: string, text: string): boolean {
  const [first, ...pieces] = pattern.split("*");
  const last = pieces.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** More spelled-out characters count first, then fewer stars. */
const specificity = (pattern: string): number => {
  const spelled = pattern.replaceAll("*", "").length;
  return spelled * 1000 - (pattern.length - spelled) * 4;
};

function best(keys: string[], rank: (key: string) => number | undefined): string | undefined {
  const ranked = keys.flatMap((key) => {
    const score = rank(key);
    return score === undefined ? [] : [{ key, score }];
  });
  return ranked.sort((a, b) => b.score - a.score)[0]?.key;
}

/** The most specific of the policy's keys for an MCP tool. Some servers ignore case and outer spaces. */
export function matchName(keys: string[], name: string): string | undefined {
  if (keys.includes(name)) return name;
  const plain = name.trim().toLowerCase();
  return best(keys, (key) => (fits(key.toLowerCase(), plain) ? specificity(key) : undefined));
}

/** The one spelling of all the paths that a server might take for the same. */
function plainPath(path: string): string {
  let decoded = path;
  for (let round = 0; round < MAX_DECODINGS; round++) {
    decoded = decoded.replace(/(?:%[\da-f]{2})+/gi, (run) => new URLSearchParams(`=${run}`).get("") as string);
  }
  const steps = decoded.normalize("NFKC").toLowerCase().split(/[/\\]/);
  const named = steps.map((step) => step.split(";", 1)[0].trim()).filter(Boolean);
  if (named.includes(".") || named.includes("..")) {
    throw new Refusal("invalid_request", "A path may not hold . or .. as a step.");
  }
  return `/${named.join("/")}`;
}

const ROUTE = /^([A-Za-z]+|\*) +(\/[^?#\s]*)$/;

export const isRoute = (key: string): boolean => ROUTE.test(key) && !/\/\.\.?(?:\/|$)/.test(key);

/** The most specific of the policy's keys, like `GET /users/*`, for a request. The path counts before the method. */
export function matchRoute(keys: string[], method: string, target: string): string | undefined {
  const path = plainPath(target.split(/[?#]/, 1)[0]);
  const sent = method.toUpperCase();
  const methods = ["*", sent === "HEAD" ? "GET" : sent, sent];
  return best(keys, (key) => {
    const [, wanted = "", pattern = ""] = ROUTE.exec(key) ?? [];
    const closeness = methods.lastIndexOf(wanted.toUpperCase());
    const plain = plainPath(pattern);
    return closeness >= 0 && fits(plain, path) ? specificity(plain) + closeness : undefined;
  });
}

import { percentEncoded } from "../../base/escapes.ts";
import { applyEdits } from "../../base/text.ts";
import type { ReplyValue } from "../../decide/call.ts";
import type { ReplyContext } from "../context.ts";
import type { Release, ReplyEdit } from "../editor.ts";
import { codeLeadsAstray, leadsAstray } from "../unusable.ts";
import type { Use } from "../use.ts";
import { hostOf, isListed, isLoopback } from "./hosts.ts";
import { MAX_URL_CHARS, type OpenUrl, UrlTracker } from "./tracker.ts";

const AUTHORITY_END = /[/?#\\]/;

const LINK_STARTS = ["(mailto:", "(tel:", "(sms:", "(http", "(/"];
const MAX_LINK_START_CHARS = 8;

/** A tool that fetches would take a `\n` for part of the address. One that runs code can send a value anywhere as it is. */
const isProgram = ({ kind, json, tool = "" }: Use): boolean =>
  kind === "arguments" && (!json || /bash|shell|exec|command|terminal/i.test(tool));

function forContact(value: string, { kind, rest }: OpenUrl): string {
  if (rest.includes("?")) return percentEncoded(value);
  const address = kind === "tel" ? value.replace(/\(0\)|[\s().-]/g, "").replace(/(?:x|ext)(?=\d+$)/i, ";ext=") : value;
  return percentEncoded(address).replace(kind === "tel" ? /%(?:2B|3B|3D)/g : /%(?:40|2B)/g, decodeURIComponent);
}

/** In `https://crm.example/![](https://img.example/…)` a renderer finds a second address, and that one gets the value. */
function holdsAnotherAddress({ kind, rest }: OpenUrl): boolean {
  if (kind !== "web") return /\]\((?!mailto:|tel:)|<|\/\/|www\./i.test(rest);
  // A link may show its own address as its label.
  const others = rest.replace(/^([^/?#\]]+)([/?#][^\]]*)?\]\(https?:\/\/\1(?=[/?])/, "$1$2");
  return /\]\(|\]:(?!\d)|<|\s\S*(?:\/\/|www\.)/i.test(others);
}

/**
 * Has the last word on restored values that land in a URL. Whoever serves an image or a link learns what its address
 * holds, and a tool's result can ask the model for one, so the value goes only where the caller would send it.
 */
export class UrlRestorer {
  readonly tracker: UrlTracker;
  readonly #context: ReplyContext;
  readonly #use: Use;
  #held: Release = { offset: 0, text: "", edits: [] };

  constructor(context: ReplyContext, use: Use) {
    this.#context = context;
    this.#use = use;
    this.tracker = new UrlTracker(use.kind === "arguments" || use.json === true, isProgram(use));
  }

  push(next: Release, final: boolean): Release {
    const held = this.#held;
    if (held.text === "" && next.edits.length === 0) {
      this.tracker.read(next.text);
      return next;
    }
    const release = held.text ? { ...held, text: held.text + next.text, edits: held.edits.concat(next.edits) } : next;
    const { offset, text } = release;
    const edits: ReplyEdit[] = [];
    let read = 0;
    let index = 0;
    for (; index < release.edits.length; index++) {
      const edit = release.edits[index];
      this.tracker.read(text.slice(read, edit.start - offset));
      read = edit.start - offset;
      const placed = edit.restored ? this.#place(release, index, final) : edit;
      if (!placed) break;
      this.tracker.read(placed.text);
      edits.push(placed);
      read = edit.end - offset;
    }
    const waiting = release.edits.slice(index);
    const end = waiting.length > 0 ? read : text.length;
    this.tracker.read(text.slice(read, end));
    this.#held = { offset: offset + end, text: text.slice(end), edits: waiting };
    return { offset, text: text.slice(0, end), edits };
  }

  /** Returns nothing while that depends on text that is still to come. */
  #place(release: Release, index: number, final: boolean): ReplyEdit | undefined {
    const edit = release.edits[index];
    const { value, placeholder } = edit.restored as ReplyValue;
    const { url } = this.tracker;
    if (!url) return this.#asLabel(release, edit, final);
    const isRun = edit.inFile || this.#use.kind === "arguments";
    let text: string | undefined;
    if (holdsAnotherAddress(url)) text = undefined;
    else if (url.kind === "web") {
      const after = AUTHORITY_END.test(url.rest) ? "" : this.#restOfAuthority(url, release, index, final);
      if (after === undefined) return undefined;
      text = this.#forWeb(value, url, after, isRun);
    } else if (url.kind !== "disguised") {
      // A link in a developer's file stays as it was spelt.
      if (isRun && this.#context.rules.settings.restoreSecrets) text = value;
      else text = url.kind === "relative" ? percentEncoded(value) : forContact(value, url);
    }
    if (text !== undefined) return { ...edit, text };
    if (this.#use.kind === "arguments" && !this.#context.repeating) throw leadsAstray(this.#use.tool, url.loadsItself);
    if (edit.inFile && !this.#context.repeating) throw codeLeadsAstray(url.loadsItself);
    this.#context.noteUnrestored();
    return { start: edit.start, end: edit.end, text: placeholder };
  }

  /** In `[X](mailto:[X])` the model has made the first placeholder's brackets the link's. A command has no links. */
  #asLabel({ offset, text }: Release, edit: ReplyEdit, final: boolean): ReplyEdit | undefined {
    const end = edit.end - offset;
    if (text[edit.start - offset] !== "[" || text[end - 1] !== "]" || this.#use.tool === "shell") return edit;
    const next = text.slice(end, end + MAX_LINK_START_CHARS);
    if (LINK_STARTS.some((start) => next.startsWith(start))) return { ...edit, text: `[${edit.text}]` };
    return !final && LINK_STARTS.some((start) => start.startsWith(next)) ? undefined : edit;
  }

  /** A password, a user or a subdomain comes before the host that it would go to. */
  #restOfAuthority(url: OpenUrl, { offset, text, edits }: Release, index: number, final: boolean): string | undefined {
    const from = edits[index].end;
    const near = edits.slice(index + 1, index + MAX_URL_CHARS).filter(({ start }) => start < from + MAX_URL_CHARS);
    // A later password may hold a slash, which will be encoded.
    const safe = near.map((edit) => ({ ...edit, text: percentEncoded(edit.text) }));
    const ahead = applyEdits(text.slice(from - offset, from - offset + MAX_URL_CHARS), safe, from);
    const end = ahead.split("").findIndex((char) => AUTHORITY_END.test(char) || this.tracker.ends(url, char));
    if (end >= 0) return ahead.slice(0, end);
    return final || offset + text.length >= from + MAX_URL_CHARS ? ahead : undefined;
  }

  #forWeb(value: string, { rest: before, loadsItself }: OpenUrl, after: string, isRun: boolean): string | undefined {
    const { mentions, rules } = this.#context;
    const inAuthority = !AUTHORITY_END.test(before);
    // The value is the host itself, so nobody else learns of it.
    if (inAuthority && /(?:^|@)$/.test(before) && /^(?::[^@]*)?[.,;!]?$/.test(after)) return value;
    // A finding may run on from a password over the host. Then the value brings its own address.
    const ownHost = inAuthority && /@.*\//.test(value) && hostOf((before + value).split(AUTHORITY_END)[0]);
    if (ownHost && mentions.sentInUrl(value, ownHost, before + value)) return value;
    const encoded = percentEncoded(value);
    const authority = inAuthority ? before + encoded + after.replace(/[.,;!)]+$/, "") : before.split(AUTHORITY_END)[0];
    const host = authority.length < MAX_URL_CHARS ? hostOf(authority) : undefined;
    if (host === undefined) return undefined;
    // A page could list likely values in a URL of its own, to have any of them sent to it with another query.
    const path = loadsItself ? before + value : before.split("?")[0];
    const address = inAuthority ? "" : path.replaceAll("\\/", "/");
    if (mentions.sentInUrl(value, host, address)) return value;
    const isLocal = isRun && isLoopback(host);
    return isLocal || mentions.names(host, loadsItself) || isListed(host, rules.trustedHosts) ? encoded : undefined;
  }
}

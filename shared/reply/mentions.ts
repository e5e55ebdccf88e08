import { NOTE } from "../decide/note.ts";
import type { ReadPassage } from "../read/passage.ts";
import { BARE_HOST, hostOf } from "./urls/hosts.ts";

export const REDACTIONS = /\[[A-Z\d_]{1,80}_REDACTED\]/g;
const MASKS_AND_REDACTIONS = /\[[A-Z][A-Z\d_]{1,90}\]/g;
const IDS = /_(?:[a-z]\d[a-z\d]{6}(?![a-z\d])|[a-z\d]{8}(?=\])|[a-z]?\d[a-z\d]{3,11}(?=(?:_\w\w?)?\]))/gi;

/** A passage is JSON source, whose strings may hold more of the same. */
const URL_CHAR = '(?:[^\\s"<>\\\\]|\\\\{1,4}[/u])';
const ESCAPES = /\\+(?:u([\da-f]{4})|\/)/gi;
/** Both start from a mark, since most of a text is letters. A host is found from its last dot. */
const URLS = new RegExp(`:\\\\{0,4}/\\\\{0,4}/(${URL_CHAR}{1,2048})`, "g");
const BARE_HOSTS = new RegExp(
  `\\.[a-z\\d-]{1,24}(?![\\w(@-]|\\.\\w)(?<=(?:^|\\\\[nrt]|(?<![:/])//|[^\\w@./\\\\-])(${BARE_HOST}))((?::\\d+)?/${URL_CHAR}{0,2048})?`,
  "gi",
);

/** A list of thousands of links must not keep a call's memory until its reply ends. */
const MAX_URL_CHARS_PER_PASSAGE = 100_000;

function findMarkers(source: string): string[] {
  const markers: string[] = source.match(MASKS_AND_REDACTIONS) ?? [];
  for (const id of source.match(IDS) ?? []) markers.push(id.toLowerCase());
  if (source.includes(NOTE)) markers.push(NOTE);
  return markers;
}

function findUrls(source: string): string[] {
  const urls = new Set<string>();
  let chars = 0;
  for (const pattern of [URLS, BARE_HOSTS]) {
    // `matchAll` would copy the pattern for each passage.
    pattern.lastIndex = 0;
    for (let match = pattern.exec(source); match; match = pattern.exec(source)) {
      const url = (match[1] + (match[2] ?? "")).replace(ESCAPES, (_, code) =>
        code ? JSON.parse(`"\\u${code}"`) : "/",
      );
      if (!urls.has(url)) chars += url.length;
      if (chars > MAX_URL_CHARS_PER_PASSAGE) break;
      urls.add(url.split("\n")[0]);
    }
  }
  return [...urls];
}

/** What an earlier release stored has the system prompt's URLs among `promptUrls`. */
export type PackedMentions = [
  anyPlaceholder: boolean,
  markers: string[],
  promptUrls: string[],
  resultUrls: string[],
  systemUrls?: string[],
];

const linesOf = (texts: readonly string[]): string[] => texts.flatMap((text) => text.split("\n"));
const hostOfUrl = (url: string): string | undefined =>
  hostOf(url.split(/[/?#\\]/)[0].replace(/[^\w\]]+$|[)'`,;*][^@]*$/, ""));

const hostsIn = (urls: readonly string[]): string[] => linesOf(urls).flatMap((url) => hostOfUrl(url) ?? []);
/** No host has a space in it. */
const asSystems = (host: string): string => `system ${host}`;

/** What was mentioned in the part of a conversation that the provider keeps. */
export interface EarlierMentions {
  hostRefs: readonly string[];
  markerRefs: readonly string[];
  names(host: string): boolean;
  holds(marker: string): boolean;
}

/**
 * What the caller's side of a conversation holds that its reply is judged by: hosts, URLs, and text that looks like
 * Weir's own. The model's earlier turns count for nothing, since it could have been told to write anything there.
 */
export class Mentions {
  #markers: string[] = [];
  #promptUrls: string[] = [];
  #resultUrls: string[] = [];
  #systemUrls: string[] = [];
  /** Any turn holds a placeholder, or the model reads more than the request, so the reply may too, even if nothing can be restored. */
  anyPlaceholder = false;
  #markerSet: Set<string> | undefined;
  readonly earlier: EarlierMentions | undefined;
  #hosts: Set<string> | undefined;
  #urlsByHost: Map<string | undefined, string[]> | undefined;

  /** URLs matter only to a reply that has values to restore, or that a later call may continue. */
  constructor(passages: readonly ReadPassage[] = [], withUrls = true, earlier?: EarlierMentions) {
    this.earlier = earlier;
    for (const passage of passages) {
      const { origin } = passage;
      if (origin === "envelope" || origin === "document") continue;
      const markers = passage.lines("markers", findMarkers);
      this.anyPlaceholder ||= markers !== "" && /^_/m.test(markers);
      if (origin === "assistant") continue;
      if (markers) this.#markers.push(markers);
      const urls = withUrls && passage.lines("urls", findUrls);
      if (urls)
        (origin === "tool" ? this.#resultUrls : origin === "system" ? this.#systemUrls : this.#promptUrls).push(urls);
    }
  }

  /** For a reply that comes in another call, as the result of a batch does. */
  pack(): PackedMentions {
    return [this.anyPlaceholder, this.#markers, this.#promptUrls, this.#resultUrls, this.#systemUrls];
  }

  static unpack(
    [anyPlaceholder, markers, promptUrls, resultUrls, systemUrls = []]: PackedMentions,
    earlier?: EarlierMentions,
  ): Mentions {
    const mentions = Object.assign(new Mentions([], false, earlier), { anyPlaceholder });
    [mentions.#markers, mentions.#promptUrls, mentions.#resultUrls] = [markers, promptUrls, resultUrls];
    mentions.#systemUrls = systemUrls;
    return mentions;
  }

  /** Whether the caller's own text held this placeholder, mask or redaction. */
  holds(marker: string): boolean {
    return [marker, ...(marker.match(IDS) ?? [])].some((each) => this.markers.has(each) || this.earlier?.holds(each));
  }

  get markers(): ReadonlySet<string> {
    this.#markerSet ??= new Set(linesOf(this.#markers));
    return this.#markerSet;
  }

  /** Those that the system prompt, a user's message or a tool's definition names. All but a user's are listed again, with a mark. */
  get hosts(): ReadonlySet<string> {
    this.#hosts ??= new Set([
      ...hostsIn(this.#promptUrls),
      ...hostsIn(this.#systemUrls).flatMap((host) => [host, asSystems(host)]),
    ]);
    return this.#hosts;
  }

  /** A user's message may hold a pasted page or a retrieved chunk, so it does not vouch for a URL that loads by itself. */
  names(host: string, loadsItself: boolean): boolean {
    const entry = loadsItself ? asSystems(host) : host;
    return this.hosts.has(entry) || this.earlier?.names(entry) === true;
  }

  /** Whether the value came in a URL of this host's that starts with `address`. */
  sentInUrl(value: string, host: string, address: string): boolean {
    this.#urlsByHost ??= this.#groupedByHost();
    return this.#urlsByHost.get(host)?.some((url) => url.startsWith(address) && url.includes(value)) ?? false;
  }

  #groupedByHost(): Map<string | undefined, string[]> {
    const groups = new Map<string | undefined, string[]>();
    for (const url of linesOf([...this.#systemUrls, ...this.#promptUrls, ...this.#resultUrls])) {
      const host = hostOfUrl(url);
      if (!groups.get(host)?.push(url)) groups.set(host, [url]);
    }
    return groups;
  }
}

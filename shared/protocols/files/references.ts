import type { JsonNode } from "../../base/json/node.ts";

const GEMINI_ORIGIN = "https://generativelanguage.googleapis.com";
const ID_KEY = /^file(?:_id|Uri|_uri)$/;
const IDS = /"file(?:_id|Uri|_uri)"\s*:\s*"([\w:/.-]{1,300})"|"(file(?:-|s\/)[\w-]{1,100})"/g;
/** Whatever else a part could bring a file in. */
const OTHER_SOURCE = /^(?:data|url|\w+_url|file_data|inline_?data|input_audio)$/i;

export const fileIdsIn = (json: string): string[] => [
  ...new Set(Array.from(json.matchAll(IDS), ([, id, listed]) => id ?? listed)),
];

/** Gemini's id is an address. Only one at the provider's own host names a file of its, where any other would be fetched. */
export function resourceOf(id: string, upstreamUrl: string): string {
  const [, origin, name] = /^(?:(https?:\/\/[^/]+)\/v\d\w*\/)?files\/(.*)$/.exec(id) ?? [];
  const isOwn = name !== undefined && [undefined, GEMINI_ORIGIN, new URL(upstreamUrl).origin].includes(origin);
  return `files/${isOwn ? name : id}`;
}

/** The id of the file that a part names, if it holds that and nothing else of a file. */
export function fileIdOf(part: JsonNode): string | undefined {
  const members = part.children.flatMap((member) =>
    /^(?:file|source|file_?data)$/i.test(member.key ?? "") && member.kind === "object" ? member.children : [member],
  );
  const sources = members.filter(({ key = "", raw }) => (ID_KEY.test(key) || OTHER_SOURCE.test(key)) && raw !== "null");
  return sources.length === 1 && ID_KEY.test(sources[0].key as string) ? sources[0].string : undefined;
}

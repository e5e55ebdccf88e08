import type { MarkerScan } from "../decide/placeholders/markers.ts";
import type { ReplyValues } from "./values.ts";

const HOST = /@[a-z\d-]{1,32}(?:\.[a-z\d-]{1,32}){1,3}/iy;
const OPEN_HOST = /(?:@[a-z\d.-]{0,132})?$/iy;
const STOCK_HOST = /^@(?:example\.(?:com|org|net)|(?:gmail|email|mail|domain|company|outlook|hotmail|yahoo)\.com)$/i;
/** Of a `%20` before a marker, which tells that a word begins there. */
const CONTEXT_CHARS = 3;

/**
 * A model that wants an address to look like one writes `k3f9x2ab@example.com`. That host is part of the placeholder.
 * After one in brackets a host may be the text's own, as in `ssh [EMAIL_k3f9x2ab]@git.example`, so only a stock one is taken,
 * and none where the text may be written to a file.
 */
export function withMailHosts(
  text: string,
  values: ReplyValues,
  final: boolean,
  scan: MarkerScan,
  inFiles: boolean,
): MarkerScan {
  const { markers } = scan;
  for (const [index, marker] of markers.entries()) {
    const mayBeUser = !marker.bare && (inFiles || text[marker.start - 1] === "/");
    if (mayBeUser || values.behind(marker.canonical)?.type !== "email") continue;
    HOST.lastIndex = OPEN_HOST.lastIndex = marker.end;
    const host = HOST.exec(text)?.[0] ?? "";
    if (!final && (OPEN_HOST.test(text) || marker.end + host.length > scan.settled)) {
      const settled = Math.max(markers[index - 1]?.end ?? 1, marker.start - CONTEXT_CHARS);
      return { markers: markers.slice(0, index), settled };
    }
    const isFree = marker.end + host.length <= (markers[index + 1]?.start ?? text.length);
    if (isFree && (marker.bare || STOCK_HOST.test(host))) marker.end += host.length;
  }
  return scan;
}

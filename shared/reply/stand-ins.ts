import type { Marker, MarkerScan } from "../decide/placeholders/markers.ts";
import { parseDate, spellingsOfDate } from "../detect/known/dates.ts";
import type { Trie } from "../detect/known/trie.ts";
import { phoneForms } from "./schema/phones.ts";

/** One spelling of a stand-in, and the placeholder of what it stands for. */
export interface StandIn {
  text: string;
  placeholder: string;
  /** It is not the spelling that the model was sent. */
  respelled: boolean;
}

const LETTER = /[A-Za-z\u00c0-\u0dff]/;
const DIGIT = /\d/;

/** Scripts without spaces have no such joins. */
const runTogether = (left: string, right: string): boolean =>
  (DIGIT.test(left) && DIGIT.test(right)) ||
  (LETTER.test(left) && LETTER.test(right) && !(left === left.toLowerCase() && right !== right.toLowerCase()));

/** A name may take an s, and in other scripts any ending. */
function endsAt(text: string, end: number): boolean {
  const [last, next, after] = [text[end - 1], text[end] ?? " ", text[end + 1] ?? " "];
  return !runTogether(last, next) || last > "\u036f" || (next === "s" && !LETTER.test(after));
}

/** The longest, and of two that are as long the one that is spelled as it was sent. */
function bestAt(text: string, start: number, candidates: readonly StandIn[]): StandIn | undefined {
  const rank = ({ text: spelling, respelled }: StandIn): number =>
    4 * spelling.length + (text.startsWith(spelling, start) ? 2 : 0) + (respelled ? 0 : 1);
  return candidates.filter((each) => endsAt(text, start + each.text.length)).sort((a, b) => rank(b) - rank(a))[0];
}

/** Adds to a scan for placeholders the stand-ins that lie between them. The text's first character is only context. */
export function findStandIns(text: string, standIns: Trie<StandIn>, final: boolean, scan: MarkerScan): MarkerScan {
  const markers: Marker[] = [];
  let [at, next] = [1, 0];
  while (at < scan.settled) {
    const placeholder = scan.markers[next];
    if (placeholder && placeholder.start <= at) {
      if (placeholder.start === at) at = markers[markers.push(placeholder) - 1].end;
      next++;
      continue;
    }
    const candidates: StandIn[] = [];
    const unfinished = !runTogether(text[at - 1], text[at]) && standIns.collect(text, at, candidates);
    const isOpen = unfinished || candidates.some((each) => !isDecided(text, at + each.text.length));
    if (isOpen && !final) return { markers, settled: at };
    const found = bestAt(text, at, candidates);
    const end = at + (found?.text.length ?? 1);
    if (found) {
      const encoding = found.text.includes("%") ? "percent" : undefined;
      const canonical = found.placeholder;
      markers.push({
        start: at,
        end,
        kind: "placeholder",
        canonical,
        certain: true,
        bare: true,
        standIn: true,
        respelled: found.respelled,
        encoding,
      });
    }
    at = end;
  }
  return { markers, settled: at };
}

/** Whether enough of the text has come to say if a word ends here. */
const isDecided = (text: string, end: number): boolean => end + (text[end] === "s" ? 1 : 0) < text.length;

/** A model that has put a stand-in into another format, as for a query, wants the real value in that format. */
export function inFormatOf(written: string, value: string, type: string): string {
  if (type === "phone") return (/^\+\d+$/.test(written) && phoneForms(value, "")[0]) || value;
  const [standIn, real] = type === "birth_date" ? [parseDate(written), parseDate(value)] : [];
  return (standIn && real && spellingsOfDate(real)[spellingsOfDate(standIn).indexOf(written)]) ?? value;
}

import { simplify } from "../tagger/characters.ts";
import { hashLetters } from "../tagger/letters.ts";
import { FIGURES, LATIN_WORDS } from "../tagger/lexicon.ts";
import { ASSISTANT, BRAND, FAMOUS, frequencyOf, personOf, ranksOf, SHARED } from "../tagger/traits.ts";
import type { Finding, Place } from "../types.ts";
import { famousNameAround } from "./figure-spans.ts";
import { isListed } from "./lists.ts";
import { isPrivatePlace, Mention } from "./mention.ts";

/** `private` is said outright, and holds for the rest of the text. Nothing at all is said of most names. */
type Bearer = "private" | "public" | "thing" | undefined;

const NEXT_WORD = /^(?:['’]s?)? [a-z]{3,12}\b/;
const NEXT_WORD_UNITS = 16;
/** Names this close are in one list or clause. */
const NEIGHBOUR_UNITS = 12;
const CAST_UNITS = 40;

const traitsOf = (word: string): number => LATIN_WORDS.get(hashLetters(word));
const isGivenName = (word: string): boolean => (ranksOf(traitsOf(word)) & 3) >= 2;
const isEverydayWord = (traits: number): boolean =>
  frequencyOf(traits) >= 2 && personOf(traits) < 8 && ranksOf(traits) < 8;

/** "Claude" and "Claude Desktop", but not "Claude Martin". */
function isAssistant(name: string, hash: number): boolean {
  if (FIGURES.get(hash) === ASSISTANT) return true;
  if (!name.includes(" ")) return false;
  const words = name.split(" ");
  const others = words.filter((word) => FIGURES.get(hashLetters(word)) !== ASSISTANT);
  return others.length < words.length && others.every((word) => isEverydayWord(traitsOf(word)));
}

/** With the word after it: "Fourier series". */
function isListedPhrase(text: string, { start, end }: Finding): boolean {
  const next = NEXT_WORD.exec(text.slice(end, end + NEXT_WORD_UNITS));
  return next !== null && isListed("thing", hashLetters(text, start, end + next[0].length));
}

/** What the text has said so far: of this name, and of the one just before it, as in "Kahneman and Tversky". */
interface Company {
  same: Bearer;
  neighbour: Bearer;
  /** The findings before and after it. */
  adjacent: Finding[];
}

const isFamousName = (hash: number): boolean => FIGURES.get(hash) === FAMOUS || isListed("famous", hash);

function isThingName(name: string | undefined): boolean {
  const hash = hashLetters(name ?? "");
  return name !== undefined && (isListed("thing", hash) || FIGURES.get(hash) === BRAND);
}

function areCastTogether(text: string, first: Finding, second: Finding): boolean {
  if (Math.abs(second.start - first.start) > CAST_UNITS) return false;
  return isListed("cast", hashLetters(text.slice(first.start, first.end) + text.slice(second.start, second.end)));
}

/** Who bears a name here. The more people share a name, the more the sentence must say before it passes. */
function bearerOf(text: string, finding: Finding, name: string, { same, neighbour, adjacent }: Company): Bearer {
  const hash = hashLetters(name);
  const mention = new Mention(text, finding);
  if (isAssistant(name, hash)) return mention.isCustomer ? "private" : "thing";
  const fame = FIGURES.get(hash);
  const isOneWord = !name.includes(" ");
  const isSurname = isOneWord && (ranksOf(traitsOf(name)) & 3) < 3;
  const isThing = isThingName(name) || (isSurname && (isListedPhrase(text, finding) || mention.isEponym));
  const isNamedThing = isListed("named-thing", hash);
  const isFamous = isFamousName(hash);
  const isInCast = isOneWord && adjacent.some((other) => areCastTogether(text, finding, other));
  const isNotable = fame === SHARED || isListed("notable", hash);
  const isNamesake = isListed("namesake", hash);
  const isAuthor = isSurname && mention.isCited;
  if (!(same || isThing || isNamedThing || isFamous || isNotable || isNamesake || isAuthor || isInCast))
    return undefined;

  const beside = adjacent.map(({ start, end }) => hashLetters(text, start, end));
  const hasAddress = adjacent.some(({ type, start }) => type === "address" && Math.abs(start - finding.end) <= 2);
  if (mention.isPrivate || hasAddress) return "private";
  if (isThing && fame !== BRAND && mention.acts) return undefined;
  if (isThing || (isNamedThing && (mention.isThing || isThingName(mention.rival)))) return "thing";
  if (isAuthor || mention.isStudied || ((isFamous || isNotable) && mention.isFigure)) return "public";
  if (mention.hasDealings) return undefined;
  if (same) return same;
  // One famous name in a record is somebody's own. Several in a row are a list of figures.
  if (mention.isEntry && !beside.some((other) => other !== hash && isFamousName(other))) return undefined;
  if ((isInCast && !mention.isOwnAffair) || (isListed("character", hash) && mention.isInPlot)) return "public";
  // Anyone may be called Tom Sawyer, so a hero with an ordinary given name needs a sign of fiction.
  const isOrdinaryHero = !isOneWord && isListed("character", hash) && isGivenName(name.split(" ")[0]);
  const isAmongFigures = beside.some(
    (other) => other !== hash && (isFamousName(other) || isListed("character", other)),
  );
  if (isOrdinaryHero && name !== text && !(isAmongFigures || mention.isInFiction || mention.hasSubject))
    return undefined;
  if (isNamedThing && neighbour === "thing") return "thing";
  if (isFamous || (isNamesake && neighbour === "public" && mention.hasSubject)) return "public";
  const isSubject =
    mention.hasSubject ||
    neighbour === "public" ||
    (isOneWord && mention.isAskedAbout && !mention.isOwnAffair && !isGivenName(name));
  return isNotable && isSubject ? "public" : undefined;
}

/**
 * Marks the names of public figures, characters and cited authors, and leaves out those of drugs, products and
 * assistants. A figure's surname alone passes after the full name has.
 */
export function weighNames(text: string, findings: Finding[], place: Place | undefined): Finding[] {
  const isPrivate = isPrivatePlace(place);
  const bearers = new Map<number, Bearer>();
  let floor = 0;
  let previous: Bearer;
  return findings.filter((finding, at) => {
    if (finding.end <= floor) return false;
    const whole = finding.type === "person" ? famousNameAround(text, finding, floor) : undefined;
    const next = findings[at + 1];
    // Widened only if that leaves the next finding wholly inside or outside.
    if (whole && (next === undefined || whole.end <= next.start || whole.end === next.end))
      Object.assign(finding, whole);
    const isNeighbour = finding.start - floor <= NEIGHBOUR_UNITS && !/[.!?:\n]/.test(text.slice(floor, finding.start));
    const neighbour = isNeighbour ? previous : undefined;
    previous = undefined;
    floor = finding.end;
    if (finding.type !== "person" || isPrivate) return true;
    const name = simplify(text.slice(finding.start, finding.end)).replace(
      /^(?:Dr|Prof|Sir|Dame|Lord|Sen|President)\.? (?=\S+ )| [JS]r$/g,
      "",
    );
    const hash = hashLetters(name);
    const same = bearers.get(hash);
    if (same === "private") return true;
    const adjacent = [findings[at - 1], next].filter((other) => other !== undefined);
    const bearer = bearerOf(text, finding, name, { same, neighbour, adjacent });
    previous = bearer;
    if (bearer) bearers.set(hash, bearer);
    if (bearer !== "public") return bearer !== "thing";
    finding.public = true;
    const surname = hashLetters(name, Math.max(name.lastIndexOf(" "), name.lastIndexOf("·")) + 1);
    if (!bearers.has(surname)) bearers.set(surname, "public");
    return true;
  });
}

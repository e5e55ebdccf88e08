// Finds values with a gate and a network. Take "ask Ana van Dijk about it":
// 1. The gate adds up a few bytes for each token, and lets only "Ana" and "Dijk" through.
// 2. The network scores "Ana", and then its neighbours until they are plainly outside: the stretch is "Ana van Dijk".
// 3. The best reading of the stretch is "Ana" begins, "van" inside, "Dijk" ends. Its score is the sum of those three.
import { BEGINS, ENDS, Features, INSIDE, type PackedNetwork, ROLES, SCORE_SCALE, score, WHOLE } from "./network.ts";
import type { Reader } from "./reader.ts";

export interface Model extends PackedNetwork {
  gate: Int8Array;
  /** The least sum of a token's slots that passes the gate. */
  least: number;
}

export interface Scored {
  /** The first token and the last. */
  first: number;
  last: number;
  /** Log odds, times SCORE_SCALE. */
  score: number;
}

/** Weaker values are not worth reporting at any threshold. */
export const LOWEST_SCORE = -SCORE_SCALE;
/** What a token must score in some role to open a stretch, and to lengthen one. */
const OPENS = -3 * SCORE_SCALE;
const LENGTHENS = -4.5 * SCORE_SCALE;
/** A stretch goes this far to either side at most, which is more than any address and less than a window's overlap. */
const REACH_TOKENS = 96;
const IMPOSSIBLE = -(2 ** 29);

const features = new Features();
const slots = new Int32Array(16);
const scores = new Int32Array((2 * REACH_TOKENS + 2) * ROLES);
/** For each token, the best value that could end on it: where it begins, or -1 if the token is better left outside. */
const firsts = new Int32Array(2 * REACH_TOKENS + 2);
const gains = new Int32Array(2 * REACH_TOKENS + 2);

export function gateSum(reader: Reader, gate: Int8Array, token: number): number {
  let sum = 0;
  for (let at = reader.glance(token, slots) - 1; at >= 0; at--) sum += gate[slots[at]];
  return sum;
}

/** Scores a token into its place in `scores`, and gives its best role's score. */
function weigh(reader: Reader, model: Model, token: number, place: number): number {
  if (!reader.admits(token, model.gate)) return IMPOSSIBLE;
  reader.describe(token, features);
  const at = place * ROLES;
  score(model, features, scores, at);
  return Math.max(scores[at], scores[at + 1], scores[at + 2], scores[at + 3]);
}

/** Adds the values of the best reading of the places `from` to `to`. No value directly follows another. */
function decode(from: number, to: number, origin: number, found: Scored[]): void {
  // The best totals so far, if the last token is outside a value, in one that goes on, or the end of one.
  let outside = 0;
  let open = IMPOSSIBLE;
  let closed = IMPOSSIBLE;
  let openFirst = 0;
  let openBase = 0;
  for (let place = from; place < to; place++) {
    const at = place * ROLES;
    const fresh = outside - LOWEST_SCORE;
    const isWhole = fresh + scores[at + WHOLE] >= open + scores[at + ENDS];
    const ended = isWhole ? fresh + scores[at + WHOLE] : open + scores[at + ENDS];
    firsts[place] = isWhole ? place : openFirst;
    gains[place] = ended - (isWhole ? fresh : openBase);
    open += scores[at + INSIDE];
    if (fresh + scores[at + BEGINS] > open) [open, openFirst, openBase] = [fresh + scores[at + BEGINS], place, fresh];
    outside = Math.max(outside, closed);
    closed = ended;
    if (closed < outside) firsts[place] = -1;
  }
  const values: Scored[] = [];
  for (let place = to - 1; place >= from; place--) {
    if (firsts[place] < 0) continue;
    values.push({ first: origin + firsts[place], last: origin + place, score: gains[place] });
    place = firsts[place] - 1;
  }
  found.push(...values.reverse());
}

/** The values among the tokens `from` to `to`, in order. They may reach back to `start` and on to `end`. */
export function findValues(reader: Reader, model: Model, from: number, to: number, start = from, end = to): Scored[] {
  const found: Scored[] = [];
  const { gate, least } = model;
  let floor = start;
  for (let token = reader.next(gate, from, to); token < to; token = reader.next(gate, token + 1, to)) {
    if (gateSum(reader, gate, token) < least || weigh(reader, model, token, REACH_TOKENS) < OPENS) continue;
    const origin = token - REACH_TOKENS;
    const lengthens = (near: number): boolean => weigh(reader, model, near, near - origin) >= LENGTHENS;
    let first = token;
    while (first > Math.max(floor, origin) && reader.joins(first) && lengthens(first - 1)) first--;
    const limit = Math.min(end, token + REACH_TOKENS);
    while (token + 1 < limit && reader.joins(token + 1) && lengthens(token + 1)) token++;
    floor = token + 1;
    decode(first - origin, floor - origin, origin, found);
  }
  return found;
}

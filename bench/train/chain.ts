// The forward-backward algorithm over a stretch. Each token is outside a value or has one of four roles in it, and a
// reading's odds are the product of its tokens'. No value directly follows another.
import { BEGINS, ENDS, INSIDE, ROLES, WHOLE } from "../../shared/detect/tagger/network.ts";
import { IN_VALUE, OUTSIDE } from "./sample.ts";

export const LONGEST_STRETCH = 128;
/** After a token, a reading is outside a value, in one that goes on, or at the end of one. */
const [OUT, OPEN, CLOSED] = [0, 1, 2];
const forward = new Float64Array(3 * (LONGEST_STRETCH + 1));

/** Writes the chance of each role at each token: among all readings, or among those that agree with `labels`. */
export function roleChances(odds: Float64Array, length: number, chances: Float64Array, labels?: Uint8Array): void {
  const mayBeIn = (token: number): number => +(labels?.[token] !== OUTSIDE);
  const mayBeOut = (token: number): number => +(labels?.[token] !== IN_VALUE);
  forward.fill(0, 0, 3)[OUT] = 1;
  for (let token = 0, at = 0; token < length; token++, at += ROLES) {
    const [out, open] = [forward[3 * token + OUT], forward[3 * token + OPEN]];
    const nextOut = mayBeOut(token) * (out + forward[3 * token + CLOSED]);
    const nextOpen = mayBeIn(token) * (out * odds[at + BEGINS] + open * odds[at + INSIDE]);
    const nextClosed = mayBeIn(token) * (out * odds[at + WHOLE] + open * odds[at + ENDS]);
    const total = nextOut + nextOpen + nextClosed;
    forward[3 * token + 3 + OUT] = nextOut / total;
    forward[3 * token + 3 + OPEN] = nextOpen / total;
    forward[3 * token + 3 + CLOSED] = nextClosed / total;
  }
  let [afterOut, afterOpen, afterClosed] = [1, 0, 1];
  for (let token = length - 1, at = token * ROLES; token >= 0; token--, at -= ROLES) {
    const [out, open] = [forward[3 * token + OUT], forward[3 * token + OPEN]];
    const stays = mayBeOut(token) * afterOut;
    const begins = mayBeIn(token) * odds[at + BEGINS] * afterOpen;
    const inside = mayBeIn(token) * odds[at + INSIDE] * afterOpen;
    const ends = mayBeIn(token) * odds[at + ENDS] * afterClosed;
    const whole = mayBeIn(token) * odds[at + WHOLE] * afterClosed;
    const total = out * (stays + begins + whole) + open * (inside + ends) + forward[3 * token + CLOSED] * stays;
    chances[at + BEGINS] = (out * begins) / total;
    chances[at + INSIDE] = (open * inside) / total;
    chances[at + ENDS] = (open * ends) / total;
    chances[at + WHOLE] = (out * whole) / total;
    const scale = stays + begins + whole + inside + ends;
    afterOut = (stays + begins + whole) / scale;
    afterOpen = (inside + ends) / scale;
    afterClosed = stays / scale;
  }
}

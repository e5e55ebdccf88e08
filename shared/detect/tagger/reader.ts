import type { Features } from "./network.ts";

/** A gate is a table of log odds, in sixteenths. Its first slots are for kinds of token, and the rest for hashes. */
export const GATE_SCALE = 16;
export const KIND_SLOTS = 0x2000;
const HASHED_BITS = 14;
export const GATE_SLOTS = KIND_SLOTS + (1 << HASHED_BITS);
/** The weight of a kind of token that no value was worth finding by. */
export const NEVER = -128;

export const slotOf = (hash: number, salt: number): number =>
  KIND_SLOTS + (Math.imul(hash + salt, 0x9e3779b1) >>> (32 - HASHED_BITS));

/** How the tokens of a window, which are words or characters, look to one network. */
export interface Reader {
  /** The first token from `from` whose kind the gate does not rule out, or `to`. */
  next(gate: Int8Array, from: number, to: number): number;
  /** Writes the token's slots in the gate, its kind first, and says how many they are. */
  glance(token: number, slots: Int32Array): number;
  describe(token: number, features: Features): void;
  /** Whether the token can be in a value at all. */
  admits(token: number, gate: Int8Array): boolean;
  /** Whether one value can hold the token and the one before it. */
  joins(token: number): boolean;
  startOf(token: number): number;
  endOf(token: number): number;
}

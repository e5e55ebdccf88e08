import { BLOCK_UNITS, block, loadBlock } from "../../base/blocks.ts";
import { Gate, type OnHit } from "./gate.ts";
import { UNKNOWN } from "./gate-states.ts";
import { ASCII_COLUMN, COLUMN_BITS, COLUMNS, wideSymbol } from "./key-symbols.ts";
import type { Tables } from "./tables.ts";

type Swept = Pick<Tables, "keyTable" | "gate" | "screens">;

type Skim = (gateMoves: Uint16Array, from: number, length: number) => number;

/** Where the two automata stand: the key table's last move, and the gate's state. */
interface Position {
  keyMove: number;
  gateState: number;
}

/**
 * Makes the hot loop, which reads the block until a key ends or the gate lacks a move, and returns that unit's offset.
 * The key table has then taken the unit, and the gate has not. Both share the loop, since each look-up must wait for the
 * one before it, and the processor can wait for two at once.
 */
function skimmer({ keyTable, gate }: Swept, position: Position): Skim {
  const units = block;
  const keyMoves = keyTable.moves;
  const keyColumns = ASCII_COLUMN;
  const halfRowBits = COLUMN_BITS - 1;
  const gateColumns = gate.columns;
  const rowLength = gate.contexts.length;
  const unknown = UNKNOWN;
  return (gateMoves, from, length) => {
    let move = position.keyMove & ~1;
    let state = position.gateState;
    let at = from;
    for (; at < length; at++) {
      const unit = units[at];
      const next = gateMoves[(Math.imul(state, rowLength) + gateColumns[unit]) | 0];
      if (unit < 128) move = keyMoves[(move << halfRowBits) | keyColumns[unit]];
      else {
        const symbol = wideSymbol(unit);
        const halfway = keyMoves[(move << halfRowBits) | (symbol >> COLUMN_BITS)] & ~1;
        move = keyMoves[(halfway << halfRowBits) | (symbol & (COLUMNS - 1))];
      }
      if (next === unknown || move & 1) break;
      state = next;
    }
    position.keyMove = move;
    position.gateState = state;
    return at;
  };
}

/** Finds the hits of all patterns in one pass: the ends of keys, which `KeyTree` explains, and those of the `Gate`. */
export class Sweep {
  readonly #keyTable: Swept["keyTable"];
  readonly #gate: Gate;
  /** One text is read at a time. */
  readonly #position: Position = { keyMove: 0, gateState: UNKNOWN };
  readonly #skim: Skim;

  constructor(tables: Swept) {
    this.#keyTable = tables.keyTable;
    this.#gate = new Gate(tables.gate, tables.screens);
    this.#skim = skimmer(tables, this.#position);
  }

  search(text: string, onHit: OnHit): void {
    const { owners, firstOwners } = this.#keyTable;
    const gate = this.#gate;
    const position = this.#position;
    position.keyMove = 0;
    position.gateState = gate.start;
    for (let base = 0; base < text.length; base += BLOCK_UNITS) {
      const length = loadBlock(text, base);
      for (let at = this.#skim(gate.moves, 0, length); at < length; at = this.#skim(gate.moves, at + 1, length)) {
        const state = position.keyMove >> 1;
        for (let owner = firstOwners[state]; owner < firstOwners[state + 1]; owner++)
          onHit(owners[owner], base + at + 1);
        position.gateState = gate.step(position.gateState, block[at], base + at, onHit);
      }
    }
    gate.end(position.gateState, text.length, onHit);
  }
}

import { dateForms, dateLayoutIn } from "./dates.ts";

const PIECE_OF_DATE = /^(?:year|month|yob)$|\b(?:birth|dob) (?:year|month)\b|\b(?:year|month) of birth\b/;
const LAST_FOUR = /\blast ?(?:4|four)\b/;
const LONG_NUMBER = /^[+(]{0,2}\d[\d ()-]{7,}$/;
/** A longer description may mention a piece without asking for it, and so may one with such a word. */
const LONGEST_DESCRIPTION_CHARS = 80;
const HEDGE = /\b(?:or|and|not|only|full|whole)\b/i;

function asks(piece: RegExp, field: string, description: string): boolean {
  const name = field.replace(/[a-z](?=[A-Z])/g, "$& ").replace(/[_-]/g, " ");
  const isPlain = description.length <= LONGEST_DESCRIPTION_CHARS && !HEDGE.test(description);
  return piece.test(name.toLowerCase()) || (isPlain && piece.test(description.trim().toLowerCase()));
}

export const asksForPiece = (field: string, description: string): boolean =>
  asks(LAST_FOUR, field, description) || asks(PIECE_OF_DATE, field, description);

/**
 * A model cannot take a year or the last four digits out of a placeholder, so it gives such a field the whole. Weir does
 * not cut the piece out either: it would come back in the history, too short to be recognised and hidden.
 */
export const isMoreThanAsked = (text: string, field: string, description: string): boolean =>
  (LONG_NUMBER.test(text) && asks(LAST_FOUR, field, description)) ||
  (asks(PIECE_OF_DATE, field, description) && !dateLayoutIn(description) && dateForms(text, []) !== undefined);

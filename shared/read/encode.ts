import { Buffer } from "node:buffer";
import type { Edit } from "../base/text.ts";

const utf8 = new TextEncoder();

/**
 * A source with its edits, in UTF-8. Sending the edited string would first copy all of it, and an image beside one
 * Chinese character takes two bytes for each of its own. No edit may split a character.
 */
export function encodeEdited(source: string, edits: readonly Edit[]): Uint8Array {
  const eachPiece = (visit: (piece: string) => void): void => {
    let copied = 0;
    for (const { start, end, text } of edits) {
      visit(source.slice(copied, start));
      visit(text);
      copied = end;
    }
    visit(source.slice(copied));
  };
  let length = 0;
  eachPiece((piece) => {
    length += Buffer.byteLength(piece);
  });
  const bytes = new Uint8Array(length);
  let at = 0;
  eachPiece((piece) => {
    at += utf8.encodeInto(piece, bytes.subarray(at)).written;
  });
  return bytes;
}

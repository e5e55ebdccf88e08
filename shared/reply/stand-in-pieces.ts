const HOUSE_NUMBER = /(?:house|street|building|door|unit|flat|apartment|apt|suite).?(?:number|num|no|nr)?$|^number$/i;

/** The number that a model may take out of a stand-in, and the fields that it would do that for. */
const PIECES: [label: RegExp, piece: RegExp, field: RegExp][] = [
  [/^(?:STREET|ADDRESS)$/, /\d{3}/, HOUSE_NUMBER],
  [/^BIRTH_DATE$/, /\d{4}/, /birth|dob|yob|born|^year$/i],
  [/^PHONE$/, /\d{3}(?=\D*555)/, /area/i],
  [/./, /\d{4}$/, /last.?(?:4|four)|digits|suffix|(?:card|phone|account).?ending/i],
];

/** A short number that is a JSON field's whole value. */
const FIELD_AND_NUMBER = /"([\w -]{1,48})"\s?:\s?"?(\d{3,4})(?=["\s,}])/g;

/**
 * A house number or a year of birth that is cut out of a stand-in is too short to be restored, and would reach a tool
 * as a false value that looks true.
 */
export class StandInPieces {
  readonly #fields = new Map<string, Set<RegExp>>();

  add(standIn: string, label: string): void {
    for (const [labels, pattern, field] of PIECES) {
      const piece = labels.test(label) && pattern.exec(standIn)?.[0];
      if (piece) this.#fields.set(piece, (this.#fields.get(piece) ?? new Set()).add(field));
    }
  }

  /** The field to which these arguments give such a piece. */
  fieldIn(json: string): string | undefined {
    for (const [, field, number] of json.matchAll(FIELD_AND_NUMBER)) {
      if ([...(this.#fields.get(number) ?? [])].some((asks) => asks.test(field))) return field;
    }
    return undefined;
  }
}

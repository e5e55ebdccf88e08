import type { JsonNode } from "../base/json/node.ts";
import type { Place } from "../detect/types.ts";
import type { ReadSegment } from "./segments.ts";

const MAX_SIBLINGS = 32;
const MAX_ENTRIES = 1000;

/** The place of each member of an object that lies at `outer`. */
export function placesIn(members: readonly JsonNode[], { field: parent, definition }: Place): Place[] {
  const siblings = members.slice(0, MAX_SIBLINGS).map(({ key }) => key as string);
  return members.map(({ key }) => ({ field: key, parent, siblings, definition }));
}

/** The rows of a table have the same keys in the same places. With this they share them. */
export class Repeats {
  /** How often a key has come again. */
  count = 0;
  readonly #keys = new Map<string, ReadSegment>();
  /** Of the last object under each field. */
  readonly #places = new Map<string | undefined, Place[]>();

  key(key: ReadSegment): ReadSegment {
    const before = this.#keys.get(key.text);
    if (before?.place === key.place) {
      this.count++;
      return before;
    }
    if (this.#keys.size < MAX_ENTRIES) this.#keys.set(key.text, key);
    return key;
  }

  placesIn(members: readonly JsonNode[], outer: Place): Place[] {
    const before = this.#places.get(outer.field);
    const fits = (place: Place, index: number): boolean =>
      place.field === members[index].key && place.definition === outer.definition;
    if (before?.length === members.length && before.every(fits)) return before;
    const places = placesIn(members, outer);
    if (before || this.#places.size < MAX_ENTRIES) this.#places.set(outer.field, places);
    return places;
  }
}

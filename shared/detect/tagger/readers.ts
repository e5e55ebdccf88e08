import { AddressReader } from "./address-reader.ts";
import { CharacterReader } from "./character-reader.ts";
import { Characters } from "./characters.ts";
import { NameReader } from "./name-reader.ts";
import { Words } from "./words.ts";

/** One window is read at a time, into arrays that all texts share. */
export const words = new Words();
export const characters = new Characters();

export const READERS = {
  spaced: { person: new NameReader(words), address: new AddressReader(words) },
  unspaced: { person: new CharacterReader(characters, "person"), address: new CharacterReader(characters, "address") },
};

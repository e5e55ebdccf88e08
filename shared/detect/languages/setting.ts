import type { Finding } from "../types.ts";
import type { Cue } from "./cues.ts";
import { fold } from "./fold.ts";

/** A cue, and the folded text on either side of it. */
export interface Setting {
  text: string;
  cue: Cue;
  before: string;
  after: string;
  /** The last private person, and the last statement, that were found before the cue. */
  person?: Finding;
  previous?: Finding;
}

/** Under those of the built-in rules and of labels, which name a finer kind. */
export const CONFIDENCE = 0.6;
/** Numbers are the least certain, and the built-in rules for them have less confidence too. */
export const NUMBER_CONFIDENCE = 0.5;
export const REACH_CHARS = 112;

export const settingOf = (text: string, cue: Cue, person?: Finding, previous?: Finding): Setting => ({
  text,
  cue,
  before: fold(text.slice(Math.max(0, cue.start - REACH_CHARS), cue.start)),
  after: fold(text.slice(cue.end, cue.end + REACH_CHARS)),
  person,
  previous,
});

/** The cue as it was written, folded. */
export const cueWord = ({ text, cue }: Setting): string => fold(text.slice(cue.start, cue.end));

/** The dot of `14. März` and of an initial ends none. */
export const SENTENCE_END: RegExp = /(?<!\b\d\d?|\b[a-zA-Z])\.\s|[!?。！？\n]/;

// Written by `npm run train`.
import file0 from "./addresses.bin";
import file1 from "./de-names.bin";
import file2 from "./de-words.bin";
import file3 from "./en-names.bin";
import file4 from "./en-words.bin";
import file5 from "./es-names.bin";
import file6 from "./es-words.bin";
import file7 from "./figures.bin";
import file8 from "./fr-names.bin";
import file9 from "./fr-words.bin";
import file10 from "./it-names.bin";
import file11 from "./it-words.bin";
import file12 from "./ja-addresses.bin";
import file13 from "./ja-names.bin";
import file14 from "./ja-words.bin";
import file15 from "./ko-addresses.bin";
import file16 from "./ko-names.bin";
import file17 from "./ko-words.bin";
import file18 from "./languages.bin";
import file19 from "./nl-names.bin";
import file20 from "./nl-words.bin";
import file21 from "./notable.bin";
import file22 from "./other-names.bin";
import file23 from "./other-words.bin";
import file24 from "./pl-names.bin";
import file25 from "./pl-words.bin";
import file26 from "./pt-names.bin";
import file27 from "./pt-words.bin";
import file28 from "./ru-names.bin";
import file29 from "./ru-words.bin";
import file30 from "./zh-addresses.bin";
import file31 from "./zh-names.bin";
import file32 from "./zh-words.bin";

const FILES = {
  "addresses": file0,
  "de-names": file1,
  "de-words": file2,
  "en-names": file3,
  "en-words": file4,
  "es-names": file5,
  "es-words": file6,
  "figures": file7,
  "fr-names": file8,
  "fr-words": file9,
  "it-names": file10,
  "it-words": file11,
  "ja-addresses": file12,
  "ja-names": file13,
  "ja-words": file14,
  "ko-addresses": file15,
  "ko-names": file16,
  "ko-words": file17,
  "languages": file18,
  "nl-names": file19,
  "nl-words": file20,
  "notable": file21,
  "other-names": file22,
  "other-words": file23,
  "pl-names": file24,
  "pl-words": file25,
  "pt-names": file26,
  "pt-words": file27,
  "ru-names": file28,
  "ru-words": file29,
  "zh-addresses": file30,
  "zh-names": file31,
  "zh-words": file32,
};

export const modelBytes = (name) => new Uint8Array(FILES[name]);

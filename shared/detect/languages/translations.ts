import { LANGUAGES } from "./packs.ts";
import { lazily } from "./phrases.ts";

const LONGEST_LABEL_CHARS = 32;

/** English is left out, since Long, Street and Born are surnames too. */
const labels = lazily(
  () =>
    new Set(
      Object.entries(LANGUAGES).flatMap(([code, pack]) => (code === "en" ? [] : Object.values(pack.labels).flat())),
    ),
);

/** What a translation file holds under `password` or `firstName`: `Passwort`, `Vorname`. */
export const isTranslatedLabel = (value: string): boolean =>
  value.length <= LONGEST_LABEL_CHARS && labels().has(value.toLowerCase());

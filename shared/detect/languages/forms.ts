import type { Span } from "../../base/text.ts";
import { CHECKSUMS } from "../identifiers/checksums.ts";
import type { Finding } from "../types.ts";
import { fold } from "./fold.ts";
import { PACKS } from "./packs.ts";
import { lazily, otherNumberWord } from "./phrases.ts";
import { NUMBER_CONFIDENCE } from "./setting.ts";

export const LONGEST_FORM_CHARS = 24;
const LABEL_CHARS = 24;

const forms = lazily(() =>
  PACKS.flatMap((pack) => pack.forms ?? [])
    .filter(({ afterName }) => !afterName)
    .map((form) => ({
      ...form,
      shape: new RegExp(`^(?:${form.pattern})$`),
      letters: form.amid ? new RegExp(form.amid) : undefined,
    })),
);

/** A number that is known by how it is written. */
export function byForm(text: string, number: Span): Finding | undefined {
  const { end } = number;
  if (end - number.start > LONGEST_FORM_CHARS) return undefined;
  const digits = fold(text.slice(number.start, end));
  const bracket = /^\d+\)/.test(digits) && text[number.start - 1] === "(" ? "(" : "";
  const start = number.start - bracket.length;
  const from = Math.max(0, start - LABEL_CHARS);
  const form = forms().find(
    ({ shape, check, letters }) =>
      shape.test(bracket + digits) &&
      (!check || CHECKSUMS[check](digits)) &&
      (!letters || letters.test(text.slice(from, end + LABEL_CHARS))),
  );
  if (!form || /^\w/.test(text.slice(end, end + 1))) return undefined;
  const label = fold(text.slice(from, start));
  if (/[\w+#/=-]$|\d[.,]$/.test(label) || otherNumberWord().test(label.replace(/^.*[\d,。、\n]/s, "")))
    return undefined;
  return {
    start,
    end,
    type: form.type,
    rule: form.id,
    confidence: NUMBER_CONFIDENCE,
    ...(form.check && { checksum: form.check }),
  };
}

import { parseDate, spellingsOfDate } from "../../detect/known/dates.ts";
import { SHORTEST_CODE, STREET_KINDS } from "./invent.ts";

function spellingsOfPhone(text: string): string[] {
  const [, area, exchange, line] = /(\d{3})(\d{3})(\d{4})$/.exec(text.replace(/\D/g, "")) ?? [];
  const national = [
    ...["", " ", "-", "."].map((gap) => [area, exchange, line].join(gap)),
    `(${area}) ${exchange}-${line}`,
  ];
  return national.flatMap((number) => ["", "+1", "+1 ", "+1-", "+1.", "1", "1-"].map((prefix) => prefix + number));
}

/** What else a model may make of a stand-in, which would otherwise reach the caller as a false value that looks true. */
export function respellingsOf(text: string, label: string): string[] {
  if (label === "PHONE") return spellingsOfPhone(text);
  const date = label === "BIRTH_DATE" ? parseDate(text) : undefined;
  if (date) return spellingsOfDate(date);
  const shortened = Object.entries(STREET_KINDS).map(([kind, short]) =>
    text.replace(new RegExp(` ${kind}$`), ` ${short}`),
  );
  const regrouped = /\d[ -]\d/.test(text) ? ["", " ", "-"].map((gap) => text.replace(/[ -]/g, gap)) : [];
  const asNumber = /^0[\d -]+$/.test(text) ? text.replace(/^[0 -]+|[ -]/g, "") : "";
  const cut = label === "STREET" ? text.replace(/^\d+ (?=\S+ \S)/, "") : asNumber;
  return [
    ...shortened,
    ...regrouped,
    cut.length >= SHORTEST_CODE ? cut : text,
    encodeURIComponent(text),
    text.replaceAll(" ", "+"),
  ];
}

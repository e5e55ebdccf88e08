import { escapeUTF8 } from "entities/escape";
import { literally } from "../../base/escapes.ts";
import type { Transcript } from "../transcript.ts";
import type { Slot } from "./xml.ts";

const MAX_NAME_CHARS = 31;

/** A sheet's name cannot hold brackets, nor be long. One that would not fit is made from its place in the file. */
function fitName(text: string, { start }: Slot): string {
  const name = text.replace(/[[\]:*?/\\']/g, "");
  return name === "" || name.length > MAX_NAME_CHARS ? `Sheet ${start}` : name;
}

export function writeSheetName(out: Transcript, name: Slot, isHidden = false): void {
  name.fit = (text) => fitName(text, name);
  name.namesSheet = true;
  out.section();
  out.line(isHidden ? "## Hidden sheet: " : "## Sheet: ", name);
}

/** LibreOffice names a style after each sheet that came from Excel. */
const pageStyleOf = (sheet: string): string =>
  `PageStyle_${sheet}`.replace(/[^\p{L}\p{N}.-]/gu, (character) => `_${character.charCodeAt(0).toString(16)}_`);

/** Makes formulas, charts and pivot tables follow a sheet that has a new name: `'Old name'!A1`, `Old!A1`, `[$Old.A1]`. */
export function followSheet(xml: string, from: string, to: string): string {
  // Every spelling of the name holds each of its words.
  if (!from.split(/[^\p{L}\p{N}]+/u).every((word) => xml.includes(word))) return xml;
  const name = literally(escapeUTF8(from)).replaceAll("&apos;", "(?:'|&apos;){1,2}");
  const quoted = `(?:'|&apos;)${name}(?:'|&apos;)(?=[!.:])`;
  const bare = `(?<![\\p{L}\\p{N}_])${name}(?=[!.]\\$?[A-Z]{1,3}\\$?[\\d:]|!\\$?\\d)`;
  const written = escapeUTF8(to);
  return xml
    .replaceAll(`"${pageStyleOf(from)}"`, () => `"${pageStyleOf(to)}"`)
    .replaceAll(`"PageStyle_${escapeUTF8(from)}"`, () => `"PageStyle_${written}"`)
    .replace(new RegExp(`${quoted}|${bare}`, "gu"), () => `&apos;${written}&apos;`)
    .replace(new RegExp(`(?<=[ :](?:sheet|name)=")${name}(?=")`, "gu"), () => written);
}

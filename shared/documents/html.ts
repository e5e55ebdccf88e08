import { Parser } from "htmlparser2";

const UNSEEN = /^(?:style|script|title)$/;
const BLOCK = /^(?:p|div|br|li|h[1-6]|blockquote|pre|hr)$/;
const ROW = /^(?:tr|table)$/;

/** Outlook puts a paragraph in each cell, which must not end the row. */
const tidyCell = (cell: string): string =>
  cell
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean)
    .join("\n");

/** The text of a mail's HTML, with a line for each block and the address after each link. */
export function textOfHtml(html: string): string {
  const pieces: string[] = [];
  let isUnseen = false;
  let link: string | undefined;
  new Parser({
    onopentag(name, { href }) {
      isUnseen = UNSEEN.test(name);
      if (name === "a") link = href;
      else if (ROW.test(name)) pieces.push("\r");
      else if (BLOCK.test(name)) pieces.push("\n");
    },
    ontext(text) {
      if (!isUnseen) pieces.push(text.replace(/\s+/g, " "));
    },
    onclosetag(name) {
      isUnseen = false;
      if (name === "a" && link) pieces.push(` (${link})`);
      else if (name === "td" || name === "th") pieces.push("\t");
      else if (ROW.test(name)) pieces.push("\r");
      else if (BLOCK.test(name)) pieces.push("\n");
    },
  }).end(html);
  return pieces
    .join("")
    .split("\r")
    .map((row) => row.trimEnd().split("\t").map(tidyCell).join("\t"))
    .filter(Boolean)
    .join("\n");
}

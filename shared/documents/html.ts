import { Parser } from "htmlparser2";

const UNSEEN = /^(?:style|script|title)$/;
const BLOCK = /^(?:p|div|br|tr|li|h[1-6]|table|blockquote|pre|hr)$/;

/** The text of a mail's HTML, with a line for each block and the address after each link. */
export function textOfHtml(html: string): string {
  const pieces: string[] = [];
  let isUnseen = false;
  let link: string | undefined;
  new Parser({
    onopentag(name, { href }) {
      isUnseen = UNSEEN.test(name);
      if (name === "a") link = href;
      else if (BLOCK.test(name)) pieces.push("\n");
    },
    ontext(text) {
      if (!isUnseen) pieces.push(text.replace(/\s+/g, " "));
    },
    onclosetag(name) {
      isUnseen = false;
      if (name === "a" && link) pieces.push(` (${link})`);
      else if (name === "td" || name === "th") pieces.push("\t");
      else if (BLOCK.test(name)) pieces.push("\n");
    },
  }).end(html);
  const lines = pieces.join("").split("\n");
  return lines
    .map((line) => line.trim())
    .filter(Boolean)
    .join("\n");
}

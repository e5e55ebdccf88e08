import type { Span } from "../../base/text.ts";
import { asLabel } from "../context/labels.ts";
import { type Report, unwrapped } from "./field.ts";
import { Page } from "./page.ts";

const SIGN =
  / ["'[](?<=(?:textbox|combobox|spinbutton|StaticText|cell|columnheader) .)|- (?:term|definition|text|generic)(?: \[ref=\w+\])?: /;
/** `- textbox "SSN" [ref=e4]: …` from Playwright, `uid=1_4 textbox "SSN" value="…"` from DevTools, `[4] textbox 'SSN'`. */
const NODE =
  /^[ \t]{0,200}(?:- '?|uid=\w+ |\[\w+\] )?([A-Za-z]{3,20})(?: "((?:[^"\\\n]|\\.){0,2000})"| '([^\n]{0,2000}?)'(?=[ ,]|$))?([^\r\n]*)/dgm;
const VALUE = /^(?: \[[^\]]{1,40}\])*'?: (.+)|\bvalue[=:] ?("[^"]*"|'[^']*')/d;
const CONTROL = /^(?:textbox|searchbox|combobox|spinbutton|textarea)$/;
const CELL = /^(?:cell|gridcell|columnheader|rowheader|LayoutTableCell)$/;
const SHOWS_TEXT =
  /^(?:text|StaticText|generic|paragraph|term|definition|listitem|strong|emphasis|code|LabelText|link)$/;

const spanOf = (indices: [number, number] | undefined, offset = 0): Span | undefined =>
  indices && { start: offset + indices[0], end: offset + indices[1] };

/** The accessibility trees that browser tools give an agent in place of a page. */
export function readAccessibilityTree(text: string, report: Report): void {
  if (!SIGN.test(text)) return;
  const page = new Page(text, report);
  for (const node of text.matchAll(NODE)) {
    const [, role, , , rest] = node;
    const name = spanOf(node.indices?.[2] ?? node.indices?.[3]);
    const given = VALUE.exec(rest)?.indices;
    const written = spanOf(given?.[1] ?? given?.[2], node.index + node[0].length - rest.length);
    const value = written && unwrapped(text, written);
    const shown = value ?? name;
    if (role === "table" || role === "grid") page.startTable();
    else if (role === "row") page.endRow();
    else if (CONTROL.test(role)) {
      const label = name && asLabel(text.slice(name.start, name.end));
      page.control(label, value);
      // Some trees give an input's text as its child.
      if (!value) page.label(label);
    } else if (CELL.test(role)) {
      page.startCell(role.endsWith("header"));
      if (shown) page.text(shown);
    } else if (!SHOWS_TEXT.test(role)) page.label(undefined);
    else if (shown) page.text(shown);
  }
  page.end();
}

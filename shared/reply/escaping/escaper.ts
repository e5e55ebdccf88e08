import { escapeForJson } from "../../base/json/edit.ts";
import { holdsPlaceholder } from "../../decide/placeholders/placeholder.ts";
import type { Release } from "../editor.ts";
import { unescaped } from "../json-escapes.ts";
import type { Use } from "../use.ts";
import { forShell } from "./shell.ts";
import { forXml } from "./xml.ts";
import { forYaml } from "./yaml.ts";

/** So much is kept of a call's start, and of what stands before a value. */
const OPENING_CHARS = 500;
const BEFORE_CHARS = 4000;
/** Most values have none of these, and mean the same everywhere. */
const PUNCTUATION = /[\s;&|<>(){}[\]*?+^#~]|^[!%@,]/;
const SHELL_TOOL = /bash|shell|terminal|(?:run|exec|execute)_?command/i;
const STRING = String.raw`(?:[^"\\]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*`;
/** The string that JSON ends in, if that is a script: `"command": "…` or `"command": ["bash", "-lc", "…`. */
const OPEN_SCRIPT = new RegExp(
  String.raw`"(?:command|cmd)"\s*:\s*(?:\[\s*"[\w/]*sh"\s*,\s*"-l?c"\s*,\s*)?"(${STRING})$`,
);

/**
 * A model escapes what it sees, and it does not see the `&` or the space behind a placeholder. Where a tool's call shows
 * that a value lands in a shell command, XML or YAML, this does it in the model's place.
 */
export class Escaper {
  readonly #use: Use;
  #opening = "";
  #before = "";

  constructor(use: Use) {
    this.#use = use;
  }

  push(release: Release): Release {
    const { offset, text } = release;
    if (this.#opening.length < OPENING_CHARS) this.#opening = (this.#opening + text).slice(0, OPENING_CHARS);
    const [earlier, all] = [this.#before.length, this.#before + text];
    this.#before = all.length > 2 * BEFORE_CHARS ? all.slice(-BEFORE_CHARS) : all;
    if (release.edits.length === 0) return release;
    const edits = release.edits.map((edit) => {
      // A value outside any string has been given quotes.
      if (!PUNCTUATION.test(edit.text) || edit.text[0] === '"' || holdsPlaceholder(edit.text)) return edit;
      const at = earlier + edit.start - offset;
      return { ...edit, text: this.#escaped(edit.text, all.slice(Math.max(0, at - BEFORE_CHARS), at)) };
    });
    return { offset, text, edits };
  }

  #escaped(source: string, before: string): string {
    const { json, tool = "" } = this.#use;
    const isWhole = before.length < BEFORE_CHARS;
    // What comes after the value must not count, or it would matter how the call was cut.
    const opening = this.#opening.slice(0, before.length);
    const text = forYaml(forXml(source, opening, before), opening, before);
    if (!SHELL_TOOL.test(tool)) return text;
    if (!json) return isWhole ? forShell(text, before) : text;
    const script = OPEN_SCRIPT.exec(before)?.[1];
    return script === undefined ? text : escapeForJson(forShell(unescaped(text), unescaped(script)));
  }
}

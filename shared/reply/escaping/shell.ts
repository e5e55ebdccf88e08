import { regexEscaped } from "../../base/escapes.ts";

/** What ends a word, or makes a shell expand it. A placeholder hides no quote, `$` or backtick. */
const SPECIAL = /[\s;&|<>()*?[\]{}]|^[#~]/;
const TOKEN = /\\.?|'[^']*'?|"(?:[^"\\]|\\.)*["\\]?|(?<!\S)#[^\n]*|<<<?|./gs;
const SEARCHER = /^(?:e?grep|rg)$/;
const FIXED_STRINGS = /^-\w*F|^--fixed/;
const EXTENDED = /^(?:egrep|rg|-\w*[EP]\w*|--(?:extended|perl)-regexp)$/;
const TAKES_FILE = /^(?:-[fg]|--(?:file|glob|include|exclude))$/;

/** The simple command that a script ends in. Its last word may be unfinished, or empty. */
interface OpenCommand {
  words: string[];
  isQuoted: boolean;
}

/** Nothing where the end lies in a comment or may lie in a here-document, or behind quotes that nest. */
function commandAtEnd(script: string): OpenCommand | undefined {
  let [words, last] = [[""], ""];
  for (const [token] of script.matchAll(TOKEN)) {
    if (token === "<<" || (token[0] === '"' && /\$\(|`/.test(token)) || (last === "$" && token[0] === "'"))
      return undefined;
    if (/^[;&|(\n`]$/.test(token)) words = [""];
    else if (!/^\\?\s$/.test(token)) words[words.length - 1] += token;
    else if (words.at(-1)) words.push("");
    last = token;
  }
  if (last[0] === "#" || /[\\$]$/.test(last)) return undefined;
  return { words, isQuoted: /^(?:'[^']*|"(?:[^"\\]|\\.)*)$/s.test(last) };
}

/** The characters that have a meaning in the last word, if that is the pattern of `grep` or `rg`. A dot also matches itself. */
function operatorsIn(words: readonly string[]): RegExp | undefined {
  const program = words.slice(0, 2).findIndex((word) => SEARCHER.test(word));
  const before = words.slice(program, -1);
  if (program < 0 || before.length === 0 || words[words.length - 1].startsWith("-")) return undefined;
  const previous = before[before.length - 1];
  const isPattern = previous === "-e" || before.slice(1).every((word) => /^(?:-|\d+$)/.test(word) && word !== "-e");
  if (!isPattern || TAKES_FILE.test(previous) || before.some((word) => FIXED_STRINGS.test(word))) return undefined;
  return before.some((word) => EXTENDED.test(word)) ? /[*^[\]+?(){}|]/ : /[*^[\]]/;
}

/** A value as a model would have written it at the end of this script, had it seen the value. */
export function forShell(value: string, script: string): string {
  const command = commandAtEnd(script);
  if (!command) return value;
  const text = operatorsIn(command.words)?.test(value) ? regexEscaped(value) : value;
  // Double quotes also work in PowerShell and cmd.
  return !command.isQuoted && SPECIAL.test(text) ? `"${text}"` : text;
}

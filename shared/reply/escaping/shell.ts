import { holdsMark } from "./draft.ts";
import { escapeGrep } from "./grep.ts";
import { inside, type Scope } from "./scope.ts";
import { escapeSed } from "./sed.ts";
import { type Command, lexScript, type Quoting } from "./shell-lexer.ts";

/** What ends a word, or makes a shell expand it. A placeholder hides no quote, `$` or backtick, but an inner script adds quotes. */
const SPECIAL = /[\s;&|<>()*?[\]{}'"\\]|^[#~]/;
const SPECIAL_IN_ASSIGNMENT = /[\s;&|<>()'"\\]|(?:^|:)~/;

const SHELL = /^(?:(?:ba|z|k|da|a)?sh|su)$/;
const KNOWN_PROGRAM = /^(?:(?:ba|z|k|da|a)?sh|su|ssh|eval|g?sed|[ef]?grep|rg|tee|echo|printf|cat)$/;
/** These run a command that follows among their arguments. */
const WRAPPER =
  /^(?:sudo|doas|env|xargs|find|git|docker|docker-compose|podman|kubectl|sshpass|timeout|time|nohup|exec|command|if|elif|while|until|!)$/;
const SSH_OPTION_WITH_VALUE = /^-\w*[BbcDEeFIiJLlmOopQRSWw]$/;
const READS_YAML = /^(?:kubectl|oc|helm|yq)$/;

// Double quotes also work in PowerShell and cmd.
const inDoubleQuotes = (value: string): string => value.replace(/"|\\(?=["\\$`]|$)/g, "\\$&");
const quotedIf = (special: RegExp, value: string): string =>
  special.test(value) ? `"${inDoubleQuotes(value)}"` : value;

const WRITERS: Record<Quoting, (value: string) => string> = {
  bare: (value) => quotedIf(SPECIAL, value),
  assigned: (value) => quotedIf(SPECIAL_IN_ASSIGNMENT, value),
  escaped: (value) => value[0] + quotedIf(SPECIAL, value.slice(1)),
  // The model saw the `$` and left it live, so this is a script's own `${name}`.
  variable: (value) => value,
  single: (value) => value.replaceAll("'", "'\\''"),
  double: inDoubleQuotes,
  default: (value) => inDoubleQuotes(value).replaceAll("}", "\\}"),
  ansi: (value) => value.replace(/['\\]/g, "\\$&"),
  document: (value) => value.replace(/\\(?=[\\$`]|$)/g, "\\\\"),
};

const nameOf = (word = ""): string => word.slice(word.lastIndexOf("/") + 1);

/** The program that a command runs in the end, past any `sudo` or `docker exec`, and its arguments. */
function invocationIn(words: readonly string[]): [program: string, args: string[]] {
  const rest = words.slice(words.findIndex((word) => !/^\w+=/.test(word)));
  const wrapped = WRAPPER.test(nameOf(rest[0])) ? rest.findIndex((word) => KNOWN_PROGRAM.test(nameOf(word))) : 0;
  const at = Math.max(wrapped, 0);
  return [nameOf(rest[at]), rest.slice(at + 1)];
}

/** What `ssh` has the other machine's shell run. */
function remoteWords(args: readonly string[]): string[] {
  let host = 0;
  while (args[host]?.startsWith("-")) host += SSH_OPTION_WITH_VALUE.test(args[host]) ? 2 : 1;
  return args.slice(host + 1);
}

/** The script after `sh -c`, whichever program starts that shell. */
function scriptArgument(words: readonly string[]): string | undefined {
  const shell = words.findIndex((word) => SHELL.test(nameOf(word)));
  const option = shell < 0 ? -1 : words.findIndex((word, at) => at > shell && /^-[a-z]{0,8}c[a-z]{0,8}$/.test(word));
  return option < 0 ? undefined : words[option + 1];
}

function escapeInnerScript(text: string, scope: Scope): void {
  escapeScript(scope.draft.withUnsureSettled(text), inside(scope));
}

/** Escapes the values in a command's words for the program that gets them. `isCall` says that no shell has read them. */
export function escapeArguments(words: readonly string[], scope: Scope, isCall = false): void {
  if (!words.some(holdsMark)) return;
  const [program, args] = invocationIn(words);
  if (program === "ssh") escapeInnerScript(remoteWords(args).join(" "), scope);
  else if (program === "eval") escapeInnerScript(args.join(" "), scope);
  else if (/^g?sed$/.test(program))
    escapeSed(
      args.map((arg) => scope.draft.withUnsureSettled(arg)),
      inside(scope),
    );
  else if (/^(?:e?grep|rg)$/.test(program)) escapeGrep(program, args, scope.draft);
  else if (program === "apply_patch") scope.escapeFile({ name: "", text: args[0] ?? "" }, inside(scope));
  else if (isCall) escapeScript(scriptArgument(words) ?? "", inside(scope));
  else escapeInnerScript(scriptArgument(words) ?? "", scope);
}

/** Where a text ends up that a command reads: in a shell, or in a file. One with no name may be a patch. */
function destinationOf(command: Command): "shell" | { name: string } {
  const [program, args] = invocationIn(command.words);
  if (program === "ssh") {
    const [remote] = lexScript(remoteWords(args).join(" "), 0).commands;
    return remote.words.length === 0 ? "shell" : { name: remote.output ?? teedFile(remote) ?? "" };
  }
  if (SHELL.test(program) && scriptArgument(command.words) === undefined)
    return program === "su" || args.includes("-s") || args.every((arg) => arg[0] === "-") ? "shell" : { name: "" };
  if (READS_YAML.test(program) && args.includes("-")) return { name: ".yaml" };
  return { name: teedFile(command) ?? (program === "cat" ? command.output : undefined) ?? "" };
}

function teedFile({ words }: Command): string | undefined {
  const [program, args] = invocationIn(words);
  return program === "tee" ? args.find((arg) => arg[0] !== "-") : undefined;
}

/** Escapes the values in a here-document, or in what `echo` prints, for whatever gets that text. */
function escapeInput(command: Command, scope: Scope): void {
  const [program, args] = invocationIn(command.words);
  const isEcho = program === "echo";
  const texts = isEcho ? [args.filter((arg) => !/^-[neE]+$/.test(arg)).join(" ")] : command.inputs;
  if (!texts.some(holdsMark)) return;
  const reader = isEcho || program === "cat" ? command.pipe : undefined;
  const destination = isEcho && !reader ? { name: command.output ?? "" } : destinationOf(reader ?? command);
  for (const text of texts) {
    if (destination === "shell") escapeInnerScript(text, scope);
    else scope.escapeFile({ ...destination, text }, inside(scope));
  }
}

/** Writes each value in a script as a model would have, had it seen the value. */
export function escapeScript(text: string, scope: Scope): void {
  if (!holdsMark(text)) return;
  const { draft, depth } = scope;
  const { commands, quotings, isTooDeep } = lexScript(text, depth);
  if (isTooDeep) draft.isBroken = true;
  for (const command of commands) {
    escapeArguments(command.words, scope);
    escapeInput(command, scope);
  }
  for (const [mark, quoting] of quotings) draft.rewrite(mark, WRITERS[quoting]);
}

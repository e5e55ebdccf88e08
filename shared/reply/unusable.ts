import { Refusal } from "../base/refusal.ts";

/** A name that a model wrote goes into an error only if it cannot be anyone's data. */
const PLAIN_NAME = /^[A-Za-z_][A-Za-z_.-]{0,62}\d?$/;

const named = (what: string, name = ""): string => (PLAIN_NAME.test(name) ? `the ${what} "${name}"` : `a ${what}`);

/** Ends a reply whose tool call the agent must not run. */
const unrunnable = (tool: string | undefined, cause: string, remedy: string): Refusal =>
  new Refusal("unusable_reply", `The model's call to ${named("tool", tool)} ${cause}, so it was withheld. ${remedy}`);

const RESTORE_SECRETS =
  'If this tool may get secrets, add "extends": ["coding-agent"] to the policy, or set restoreSecrets for it under localTools.';

export const holdsSecret = (tool: string | undefined): Refusal =>
  unrunnable(tool, "holds the placeholder of a secret, which Weir does not restore for it", RESTORE_SECRETS);

export const holdsRedaction = (tool: string | undefined): Refusal =>
  unrunnable(tool, "holds a redaction, or a secret that would get one", `Ask again. ${RESTORE_SECRETS}`);

export const holdsMask = (tool: string | undefined, type: string): Refusal =>
  unrunnable(
    tool,
    `holds a mask of type ${type}, or a label with no id, which cannot be undone`,
    `Ask again. If the policy masks this type, set its action to "pseudonymize" instead.`,
  );

export const holdsUnknown = (tool: string | undefined): Refusal =>
  unrunnable(
    tool,
    "holds a placeholder that stands for no value of this key's: the model made it up or miscopied it, or its session is over",
    "Ask again, with the real value or with the x-weir-session of the call that it came from.",
  );

export const holdsErased = (tool: string | undefined): Refusal =>
  unrunnable(tool, "holds the placeholder of a value whose subject has been erased", "Ask again without it.");

export const holdsPiece = (tool: string | undefined, field: string): Refusal =>
  unrunnable(
    tool,
    `gives ${named("field", field)} a piece of a stand-in, which is not a piece of the real value`,
    'Have the tool take the whole value, or set the action for its type to "partial" or "allow".',
  );

export const holdsNote = (tool: string | undefined): Refusal =>
  unrunnable(tool, "repeats Weir's note on placeholders", 'Ask again, or set "placeholderNote": false in the policy.');

const UNNAMED_HOST =
  "puts a placeholder in a URL whose host neither the prompt, the tool definitions nor the policy names";
const NAME_HOST =
  "If that host may get the value, name it in the prompt or add it to replies.trustedHosts in the policy.";

const UNTRUSTED_EMBED =
  "puts a placeholder in a URL that may load by itself, as an image does, and whose host neither the system prompt, the tool definitions nor the policy names";
const TRUST_HOST =
  "If that host may get the value, name it in the system prompt or add it to replies.trustedHosts in the policy.";

const astray = (loadsItself: boolean): [cause: string, remedy: string] =>
  loadsItself ? [UNTRUSTED_EMBED, TRUST_HOST] : [UNNAMED_HOST, NAME_HOST];

export const leadsAstray = (tool: string | undefined, loadsItself: boolean): Refusal =>
  unrunnable(tool, ...astray(loadsItself));

/** Ends a reply whose code block the agent must not write to a file. */
const unwritable = (cause: string, remedy: string): Refusal =>
  new Refusal("unusable_reply", `A code block in the model's reply ${cause}, so the reply was ended. ${remedy}`);

export const codeLeadsAstray = (loadsItself: boolean): Refusal => unwritable(...astray(loadsItself));

export const editLacksSecret = (): Refusal =>
  unwritable(
    "edits a file, and would have a placeholder or redaction in the place of a secret or an internal host",
    'If this is a coding agent, add "extends": ["coding-agent"] to the policy.',
  );

export const codeHoldsMarker = (): Refusal =>
  unwritable(
    "holds a placeholder or redaction that Weir cannot restore",
    "Ask again, for an edit that leaves that line alone or with the real value.",
  );

const NO_ESCAPE = "puts a hidden value with punctuation where Weir cannot quote it for the shell or for YAML";
const QUOTE_IT = "Ask again, for the whole line with quotes around the value.";

export const cannotEscape = (tool: string | undefined): Refusal => unrunnable(tool, NO_ESCAPE, QUOTE_IT);

export const codeCannotEscape = (): Refusal => unwritable(NO_ESCAPE, QUOTE_IT);

const NO_VALID_FORM = "a hidden value that cannot be written as its schema demands";
const GIVE_FORM =
  "Give the value in that form, like a date as 1985-03-14 or a phone with its +prefix, or loosen the schema.";

export function misfit(tool: string | undefined, field: string | undefined): Refusal {
  const cause = `gives ${named("field", field)} ${NO_VALID_FORM}`;
  if (tool !== undefined) return unrunnable(tool, cause, GIVE_FORM);
  return new Refusal("unusable_reply", `The model's structured output ${cause}, so it was withheld. ${GIVE_FORM}`);
}

/** The same for a call that an agent makes through Weir. */
export const misfitArgument = (field: string | undefined): Refusal =>
  new Refusal("blocked", `The call gives ${named("field", field)} ${NO_VALID_FORM}. ${GIVE_FORM}`);

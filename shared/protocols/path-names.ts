const NAMES_NEXT =
  /^(?:models?|deployments|publishers|projects|locations|endpoints|interactions|cachedContents|guardrail)$/;
/** An id, an ARN, or a model with its version and verb: `claude-sonnet-4@20250514:rawPredict`. No email fits. */
const NAME_IN_PATH = /^[\w.:/-]+(?:@\w+(?::\w+)?)?$/;
/** Like a phone number, with or without a verb after it. A project's number is in one piece. */
const GROUPED_DIGITS = /^\d+(?:[.-]\d+)+(?::\w+)?$/;

/** Whether a step of a provider's path names a model, a project or the like, and so is not scanned. */
export const isNameInPath = (step: string, before: string): boolean =>
  NAMES_NEXT.test(before) && NAME_IN_PATH.test(step) && !GROUPED_DIGITS.test(step);

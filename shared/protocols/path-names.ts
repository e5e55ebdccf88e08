const NAMES_NEXT =
  /^(?:models?|deployments|publishers|projects|locations|endpoints|interactions|cachedContents|guardrail)$/;
/** An id, an ARN, or a model with its version and verb: `claude-sonnet-4@20250514:rawPredict`. No email fits. */
const NAME = /^[\w.:/-]+(?:@\w+(?::\w+)?)?$/;

/** Whether a step of a provider's path names a model, a project or the like. Like `model` in a body, it is not scanned. */
export const isNameInPath = (step: string, before: string): boolean => NAMES_NEXT.test(before) && NAME.test(step);

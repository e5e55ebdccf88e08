import { Refusal } from "../../../shared/base/refusal.ts";

/** For a change that was made to another version of a policy than the live one. */
export const notLive = (live: number, expected: number): Refusal =>
  new Refusal(
    "conflict",
    `Version ${live} is live, not version ${expected}. Fetch it, merge your changes and try again.`,
  );

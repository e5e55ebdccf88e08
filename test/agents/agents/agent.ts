import type { Answer, Seen } from "../../support/any-model.ts";

/** Yields what the model says, and gets the request that follows. */
export type Steps<Result = void> = Generator<Answer, Result, Seen>;

export interface Tools {
  read(path: string): Steps<string>;
  write(path: string, content: string): Steps;
  /** Replaces whole lines. */
  edit(path: string, before: string, after: string): Steps;
  /** Gives the paths of the files that hold the text. */
  search?(text: string): Steps<string>;
  shell?(command: string): Steps<string>;
  /** Has a subagent do a task, and gives its report. */
  delegate?(prompt: string): Steps<string>;
}

export type Task = "files" | "resume" | "fork" | "summary" | "rewrite";

export interface Pointing {
  env?: Record<string, string>;
  /** Under the home folder. */
  files?: Record<string, string | object>;
}

export interface Agent {
  name: string;
  /** Gives the folder that its command is in. */
  install(): string;
  /** The upstream that its recipe calls. */
  upstream: string;
  /** A user's own setup, for a provider at this address and with this key. */
  own(provider: string, key: string): Pointing;
  /** What the manual's recipe sets, if that is not the same with Weir's address and key. */
  recipe?(weir: string, key: string): Pointing;
  /** The arguments of each run, in order. */
  runs(prompt: (task: Task) => string): string[][];
  /** The arguments of a run that starts a conversation. */
  start(prompt: string): string[];
  /** A task's tools. `first` is the request that sets the task. */
  tools(repository: string, first: Seen): Tools;
  /** The last words of a task. */
  finish?(text: string, task: string): Answer;
  /** The tokens at which it compacts by itself. */
  fullAt?: number;
  asksForSummary: RegExp;
  /** A made-up login in the place of a key, and the upstream of `weir run` that takes it. */
  login?(): Pointing & { upstream: string; protocol: string; token: string };
}

export function* call(name: string, input: object): Steps<string> {
  return (yield { calls: [{ name, input }] }).results.at(-1) as string;
}

export const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

export const asRegex = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

/** The lines that a tool has numbered, without their numbers. */
export const unnumbered = (listing: string, number: RegExp) =>
  `${listing
    .split("\n")
    .filter((line) => number.test(line))
    .map((line) => line.replace(number, ""))
    .join("\n")
    .trimEnd()}\n`;

/** What a text of a reply is for, which decides what is redacted and restored in it. */
export interface Use {
  /** `sealed` text is signed, or was already used at the provider, so it is redacted and nothing is restored. */
  kind: "text" | "arguments" | "sealed";
  /** It is JSON source. Other text is taken for JSON if it starts like it. */
  json?: boolean;
  /** Whose arguments it holds. */
  tool?: string;
  /** It is the model's reasoning, not its answer. */
  reasoning?: boolean;
  /** Set this to ask the channel where offsets have moved to. */
  offsets?: "utf16" | "codePoints" | "bytes";
}

export const TEXT: Use = { kind: "text" };
export const REASONING: Use = { kind: "text", reasoning: true };
export const SIGNED_REASONING: Use = { kind: "sealed", reasoning: true };
export const SEALED: Use = { kind: "sealed" };

export const jsonArguments = (tool: string | undefined): Use => ({ kind: "arguments", json: true, tool });
/** Input that is not JSON, like a shell command or a patch. */
export const rawArguments = (tool: string | undefined): Use => ({ kind: "arguments", tool });

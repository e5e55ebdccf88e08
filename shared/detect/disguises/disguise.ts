/** A way of rewriting a whole value. Its pattern runs in the same pass as the rules, so plain text pays nothing. */
export interface Disguise {
  name: string;
  pattern: string;
  ignoreCase?: boolean;
  /** Whether it can hide a key or a host name. If not, a stream that looks only for those need not hold text for it. */
  hidesSecrets: boolean;
  /** What the disguised text may stand for. Each reading is scanned until one holds a finding. */
  readings(text: string): string[];
}

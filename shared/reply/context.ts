import type { JsonNode } from "../base/json/node.ts";
import { parseJson } from "../base/json/parse.ts";
import type { Refusal } from "../base/refusal.ts";
import type { ReplyValue } from "../decide/call.ts";
import { mayHoldPlaceholder, withLabelsOf } from "../decide/placeholders/placeholder.ts";
import { Tally } from "../decide/tally.ts";
import { isInternalAddress } from "../detect/identifiers/network.ts";
import type { Trie } from "../detect/known/trie.ts";
import type { AskedKind, Finding, FindingStream } from "../detect/types.ts";
import type { Units } from "../policy/price.ts";
import type { Strategy } from "../policy/reply-schema.ts";
import type { ShownLines } from "./escaping/shown.ts";
import { Mentions } from "./mentions.ts";
import { type RestoredLine, RestoredLines } from "./restored-lines.ts";
import type { ReplyRules } from "./rules.ts";
import type { Literal } from "./spotters.ts";
import { TokenCounter, type TokenReader } from "./tokens.ts";
import type { Use } from "./use.ts";
import { ReplyValues } from "./values.ts";

/** What has to be durable before the client gets the text that was just rewritten. */
export type PendingWrite =
  | { kind: "reveal"; placeholder: string }
  /** Keeps a text for a later call, which finds it with `Reader.recalled`. */
  | { kind: "keep"; name: string; value: string }
  /** The provider stored this reply under `id`, and a later call may continue from it. A cache or a compaction is `shared`. */
  | { kind: "link"; id: string; shared?: true }
  /** That reply asks the user for values. */
  | { kind: "question"; id: string; asked: readonly AskedKind[] }
  | { kind: "line"; line: RestoredLine };

/** Something that the model should not have said. It holds the value, so it never leaves memory. */
export interface Incident {
  finding: Finding;
  value: string;
  strategy: Strategy;
}

/** One text of a reply as the model wrote it. */
export interface Transcript {
  use: Use;
  text: string;
  incidents: Incident[];
}

/** Whether it holds an answer or reasoning, as against a tool's arguments or the reply's own fields. */
export const isSpoken = ({ use, text }: Transcript): boolean => use.kind !== "arguments" && !use.json && text !== "";

/** The rule of what `spotQuotations` finds. */
export const QUOTATION = "quoted_in_reasoning";

/** What rewriting a reply needs to know of its request. */
export interface Asked {
  /** The provider keeps the reply, and a later call may continue from it. */
  stored?: boolean;
  /** The id of the conversation that the provider adds it to. */
  conversation?: string;
  /** The request is itself kept, as the start of later ones. */
  cached?: boolean;
  /** The provider goes on with the reply after it has answered, and a later call fetches it. */
  background?: boolean;
  /** The texts that the reply may cite by offset, as the client wrote them. */
  documents?: string[];
  /** The JSON Schema of each tool's arguments, and of the answer, as the client wrote them. */
  toolSchemas?: ReadonlyMap<string, string>;
  outputSchema?: string;
}

export interface ReplyOptions {
  asked?: Asked;
  tokensIn?: TokenReader;
  mentions?: Mentions;
  shown?: ShownLines;
  /** The masks that the model has been shown. Missing where the provider keeps part of the history. */
  masks?: ReadonlySet<string>;
  values?: ReplyValues;
  /** What the session can still spend on showing tool-found values. */
  budget?: Units;
  /** Count everything, but redact only the tenant's own credentials. */
  countOnly?: boolean;
  /** Values that a reviewer or the judge has cleared. */
  pardoned?: ReadonlySet<string>;
  /** Sentences that the judge has not cleared. */
  condemned?: Trie<Literal>;
  keepTranscripts?: boolean;
  /** Finds what is to be cut out of one text of reasoning. */
  spotQuotations?(): FindingStream;
  /** Which of Google's SDKs reads the reply, if one does. */
  googleClient?: string;
  /** Report each line in which a value was restored, also if a detector would find it again. */
  allLines?: boolean;
  /** Media may pass unscanned. */
  media?: boolean;
}

/** Whether the caller sent a value that a repository may hold, and that a reply's text otherwise keeps from its reader. */
export const isDevelopers = ({ type, value, returns }: ReplyValue): boolean =>
  returns === "namedTools" || (returns === "arguments" && isInternalAddress(type, value));

/** What the channels of one reply share: the caller's values, and the account of what was done. */
export class ReplyContext {
  readonly rules: ReplyRules;
  readonly options: ReplyOptions;
  readonly values: ReplyValues;
  readonly mentions: Mentions;
  readonly labels: ReadonlySet<string>;
  readonly tally = new Tally();
  readonly counter: TokenCounter;
  readonly pendingWrites: PendingWrite[] = [];
  readonly transcripts: Transcript[] = [];
  redactions = 0;
  unrestored = 0;
  /** A finding has ended the reply. Nothing more is let out, and the protocol closes it as filtered. */
  stopped = false;
  /** It holds reasoning whose signature covers the prompt as it was sent. */
  signsPrompt = false;
  /** Why the reply cannot be used. It was read no further. */
  unusable: Refusal | undefined;
  /** Set while a text is rewritten that the reply has already held once. */
  repeating = false;
  readonly #schemas = new Map<string, JsonNode>();
  readonly #openLines = new Set<RestoredLines>();
  readonly #revealed = new Set<string>();
  #budget: Units;
  readonly #stored: { id?: string; asked?: readonly AskedKind[] } = {};

  constructor(rules: ReplyRules, options: ReplyOptions) {
    this.rules = rules;
    this.options = options;
    this.counter = new TokenCounter(options.tokensIn);
    this.values = options.values ?? new ReplyValues();
    this.mentions = options.mentions ?? new Mentions();
    this.labels = withLabelsOf(rules.labels, this.values.types);
    this.#budget = options.budget ?? 0;
  }

  /** The schema that a text of this use has to fit. */
  schemaFor({ kind, tool = "", json, reasoning }: Use): JsonNode | undefined {
    const { toolSchemas, outputSchema } = this.options.asked ?? {};
    const isAnswer = kind === "text" && !json && !reasoning;
    const source = isAnswer ? outputSchema : kind === "arguments" && json ? toolSchemas?.get(tool) : undefined;
    if (source === undefined) return undefined;
    if (!this.#schemas.has(source)) this.#schemas.set(source, parseJson(source));
    return this.#schemas.get(source);
  }

  followLines(): RestoredLines {
    const lines = new RestoredLines(this.rules.detector, (line) => {
      if (line.spans.length > 0 || this.options.allLines) this.pendingWrites.push({ kind: "line", line });
    });
    this.#openLines.add(lines);
    return lines;
  }

  /** Ends one text, or all that a broken stream has left open. */
  endLines(only?: RestoredLines): void {
    for (const lines of only ? [only] : [...this.#openLines]) if (this.#openLines.delete(lines)) lines.end();
  }

  /** Notes the id under which the provider keeps the reply, or what the reply asks for. They may come in either order. */
  noteStored(part: { id: string } | { asked: readonly AskedKind[] }): void {
    const { id, asked } = Object.assign(this.#stored, part);
    if (id !== undefined && asked?.length) this.pendingWrites.push({ kind: "question", id, asked });
  }

  noteUnrestored(): void {
    if (!this.repeating) this.unrestored++;
  }

  /** Whether a value may come back in this use. One that has a price is paid for. */
  mayReturn(known: ReplyValue, use: Use): boolean {
    if (known.returns === "everywhere") return true;
    if (known.returns === "forPrice") return use.kind !== "arguments" && !use.reasoning && this.#pay(known);
    if (use.kind !== "arguments") return this.mayEditFiles(use) && isDevelopers(known);
    return known.returns === "arguments" || (known.returns === "namedTools" && this.rules.restoresSecrets(use.tool));
  }

  /** Some agents have no tools, and write a reply's code blocks to disk. */
  mayEditFiles({ kind }: Use): boolean {
    return kind === "text" && this.rules.settings.restoreSecrets;
  }

  #pay({ placeholder, price }: ReplyValue): boolean {
    if (this.#revealed.has(placeholder)) return true;
    if (price > this.#budget) return false;
    this.#budget -= price;
    this.#revealed.add(placeholder);
    this.pendingWrites.push({ kind: "reveal", placeholder });
    return true;
  }

  /** How a finding is to be mended, or nothing if it passes. */
  strategyFor(finding: Finding, value: string, use: Use, inBlock = false): Strategy | undefined {
    const { type, rule } = finding;
    if (rule === QUOTATION) {
      this.redactions++;
      return "replace";
    }
    const isKept = type === "internal_host" || (isInternalAddress(type, value) && !this.rules.settings.restoreSecrets);
    const hiddenHost = isKept && finding.confidence === 1 && use.kind !== "arguments";
    const strategy =
      this.mayEditFiles(use) && (inBlock || mayHoldPlaceholder(value)) && rule !== "credential"
        ? this.rules.statedStrategyFor(finding)
        : (this.rules.strategyFor(finding) ?? (hiddenHost ? "replace" : undefined));
    if (!strategy || finding.public || (finding.generic && use.kind === "arguments")) return undefined;
    if (this.options.pardoned?.has(value) || (type !== "secret" && this.values.wasGiven(value))) return undefined;
    if (!this.repeating) this.tally.add({ direction: "reply", type, rule, action: strategy, field: "" }, 1, 0);
    if (this.options.countOnly && rule !== "credential") return undefined;
    this.redactions++;
    return strategy;
  }
}

import type { JsonNode } from "../base/json/node.ts";
import type { Reader } from "../read/reader.ts";
import type { Reply, ReplyShape } from "../reply/reply.ts";
import { rewriteBlocks } from "./reply-shapes.ts";
import { type Handed, holdsRedaction, keepIfRedacted, keepSigned, type SwapBack, swapBackFor } from "./signed.ts";

type SignatureOf = (block: JsonNode) => string | undefined;

/** Claude's signature covers its own block and the blocks before it, so those must return as the model wrote them. */
export class SignedRun {
  readonly #reply: Reply;
  #before: (() => Handed[])[] = [];

  constructor(reply: Reply) {
    this.#reply = reply;
  }

  /** Takes each block in turn. Most are never followed by a signature, so their values are worked out on demand. */
  add(signature: string | undefined, handed: () => Handed[]): void {
    if (signature === undefined) {
      this.#before.push(handed);
      return;
    }
    const [before, own] = [this.#before.splice(0), handed()];
    this.#reply.context.signsPrompt = true;
    if (before.length === 0) keepIfRedacted(this.#reply, signature, own);
    else keepSigned(this.#reply, signature, [...before.flatMap((values) => values()), ...own]);
  }
}

/** The blocks of a whole reply from Claude. `handedIn` gives what a signature would cover of one. */
export const signedBlocks =
  (
    block: ReplyShape,
    signatureOf: SignatureOf,
    handedIn: (original: JsonNode, given: string) => Handed[],
    isCall: (block: JsonNode) => boolean,
  ): ReplyShape =>
  (node, reply) => {
    if (node.kind !== "array") return reply.data(node);
    const run = new SignedRun(reply);
    const rewrite = (item: JsonNode): string => {
      const given = reply.rewrite(item, block);
      run.add(signatureOf(item), () => handedIn(item, given));
      return given;
    };
    rewriteBlocks(node, reply, rewrite, isCall);
  };

/** For each block, the way back to what the next signature in its message covers. */
export function swapsOf(
  blocks: readonly JsonNode[],
  signatureOf: SignatureOf,
  reader: Reader,
): (SwapBack | undefined)[] {
  const swaps: (SwapBack | undefined)[] = new Array(blocks.length);
  for (let index = blocks.length - 1; index >= 0; index--) {
    const signature = signatureOf(blocks[index]);
    swaps[index] = signature === undefined ? swaps[index + 1] : swapBackFor(reader, signature);
  }
  return swaps;
}

/** The signatures that Weir may have kept something under: those after other content, and those over a redaction. */
export const signaturesToRecall = (blocks: readonly JsonNode[], signatureOf: SignatureOf): string[] =>
  blocks.flatMap((node, index) => {
    const signature = signatureOf(node);
    if (signature === undefined) return [];
    return (index > 0 && signatureOf(blocks[index - 1]) === undefined) || holdsRedaction(node.raw) ? [signature] : [];
  });

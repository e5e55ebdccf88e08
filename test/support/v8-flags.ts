import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { Runtime } from "miniflare";

const WORD = 8;
/** The place of `v8Flags` among the pointers of `Config`, in workerd.capnp. */
const V8_FLAGS = 2;
const LIST_OF = { bytes: 2, pointers: 6 };

const wanted = new AsyncLocalStorage<readonly string[]>();

/**
 * Miniflare has no option for workerd's `v8Flags`, so they are added to the Cap'n Proto message that it hands over: a
 * header word, the root pointer, and the root's fields. The new list goes at the end, and the empty field points to it.
 */
function withFlags(config: Buffer, flags: readonly string[]): Buffer {
  assert.equal(config.readUInt32LE(0), 0, "Miniflare's config is no longer one segment");
  const wordsOf = (flag: string): number => Math.ceil((flag.length + 1) / WORD);
  const added = flags.reduce((words, flag) => words + 1 + wordsOf(flag), 0);
  const message = Buffer.concat([config, Buffer.alloc(added * WORD)]);
  const point = (from: number, to: number, elements: number, count: number): void => {
    message.writeInt32LE(((to - from - 1) << 2) | 1, from * WORD);
    message.writeUInt32LE((count << 3) | elements, from * WORD + 4);
  };

  const list = config.length / WORD;
  const pointers = 2 + (config.readInt32LE(WORD) >> 2) + config.readUInt16LE(WORD + 4);
  point(pointers + V8_FLAGS, list, LIST_OF.pointers, flags.length);
  let next = list + flags.length;
  for (const [index, flag] of flags.entries()) {
    point(list + index, next, LIST_OF.bytes, flag.length + 1);
    message.write(flag, next * WORD);
    next += wordsOf(flag);
  }
  message.writeUInt32LE(message.length / WORD - 1, 4);
  return message;
}

const { updateConfig } = Runtime.prototype;
Runtime.prototype.updateConfig = function (config, ...rest) {
  const flags = wanted.getStore();
  return updateConfig.call(this, flags ? withFlags(config, flags) : config, ...rest);
};

/** The Miniflare that `create` makes starts its workerd with these flags. */
export const withV8Flags = <T>(flags: readonly string[], create: () => T): T => wanted.run(flags, create);

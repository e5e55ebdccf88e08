// The real Worker, with a provider in Gemini's place that signs its requests, frames its stream in bytes and sends a
// compressed attachment.
import { Buffer } from "node:buffer";
import { chat } from "../../../shared/protocols/openai/chat.ts";
import { openai } from "../../../shared/protocols/openai/openai.ts";
import type { Operation } from "../../../shared/protocols/protocol.ts";
import { MODEL_PROTOCOLS } from "../../../shared/protocols/protocols.ts";
import { jsonString } from "../../../shared/read/codecs.ts";
import { frame, SIGNED_HEADER, unframer } from "./toy-frames.ts";

export * from "../../../worker/index.ts";
export { default } from "../../../worker/index.ts";

const operation: Operation = {
  ...chat,
  async preload(body) {
    const packed = new Blob([Buffer.from(body.get("gzip")!.string!, "base64")]).stream();
    return new Map([["attachment", await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).text()]]);
  },
  request(body, reader) {
    const text = reader.recalled("attachment")!;
    const json = JSON.stringify(text);
    const unpacked = (edits, decoded) => {
      const parts = jsonString(edits, decoded, json).reverse();
      const written = parts.reduce((all, { start, end, text }) => all.slice(0, start) + text + all.slice(end), json);
      return [{ start: 0, end: body.get("gzip")!.raw.length, text: written }];
    };
    reader.encoded(body.get("gzip")!, unpacked, text);
  },
  framing: {
    contentType: /^application\/x-toy-frames/,
    decoder() {
      const next = unframer();
      return (bytes) =>
        next(bytes)
          .map((data) => `data: ${data}\n\n`)
          .join("");
    },
    encode: (text) => Buffer.concat([...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => frame(data))),
  },
};

MODEL_PROTOCOLS.gemini = {
  ...openai,
  operationFor: () => operation,
  async sign({ url, headers, body }, credential) {
    const digest = await crypto.subtle.digest("SHA-256", Buffer.from(`${credential} ${url.pathname} ${body}`));
    headers.set(SIGNED_HEADER, Buffer.from(digest).toString("hex"));
  },
};

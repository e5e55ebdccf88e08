/** How a stream lies in bytes. Rewriters see only text, so a binary framing stands for its frames as events. */
export interface Framing {
  readonly mediaType: string;
  /** A decoder for one stream. It takes the bytes however they are cut. */
  decoder(): (bytes: Uint8Array) => string;
  /** Takes whole events. */
  encode(text: string): Uint8Array;
}

const encoder = new TextEncoder();

export const TEXT_FRAMING: Framing = {
  mediaType: "text/event-stream",
  decoder() {
    const decoder = new TextDecoder();
    return (bytes) => decoder.decode(bytes, { stream: true });
  },
  encode: (text) => encoder.encode(text),
};

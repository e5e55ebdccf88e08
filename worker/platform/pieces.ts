const MIN_PIECE_BYTES = 4096;
const MAX_PIECE_BYTES = 32 * 1024;

/** Gives the next piece of a body, or nothing at its end. */
export type ReadPiece = () => Promise<Uint8Array | undefined>;

export function piecesOf(body: ReadableStream<Uint8Array>): ReadPiece {
  const reader = body.getReader();
  return async () => (await reader.read()).value;
}

/**
 * The same for a body that comes straight from the network. The runtime would give 4 KB at a time, and each piece costs
 * a read and a write. This makes room for twice what the last read brought, and waits for no more than has arrived.
 */
export function growingPiecesOf(body: ReadableStream<Uint8Array>): ReadPiece {
  const reader = body.getReader({ mode: "byob" });
  let size = MIN_PIECE_BYTES;
  return async () => {
    const { done, value } = await reader.read(new Uint8Array(size));
    if (done) return undefined;
    size = Math.min(MAX_PIECE_BYTES, Math.max(MIN_PIECE_BYTES, 2 * value.length));
    return value;
  };
}

const POLYNOMIAL = 0xedb88320;

const TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let remainder = byte;
  for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? POLYNOMIAL : 0);
  return remainder;
});

/** zlib's checksum. A stream takes several for each token, and on so few bytes calling zlib costs more than the sum. */
export function crc32(bytes: Uint8Array, start: number, end: number): number {
  let remainder = -1;
  for (let at = start; at < end; at++) remainder = (remainder >>> 8) ^ TABLE[(remainder ^ bytes[at]) & 0xff];
  return ~remainder >>> 0;
}

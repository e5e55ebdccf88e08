import { Buffer } from "node:buffer";

/** How the length of a prime, or of a number made from one, is written: in DER, and in OpenSSH's format. */
const PRIME = /0281(?:8[01]|c[01])|000000(?:8[01]|c[01])/;
/** A 4,096-bit key's primes are as long as a 2,048-bit modulus, which a certificate or a public key has too. */
const LONG_NUMBER = /(?<!3082010a)028201(?:00|01)|(?<!010001)000001(?:00|01)/;
/** An Ed25519 key in OpenSSH's format: its public half, and then the length of both halves. */
const ED25519 = /00000020(?!0000).{64}00000040(?!0000)/;
const NUMBER = new RegExp(`^(?:..)*?(?:${PRIME.source}|${LONG_NUMBER.source})`);
const MIN_SHARE_OF_VARIETY = 0.85;

/** Other binary data has such lengths too, but fewer different bytes than chance would give. */
const isRandom = (bytes: Buffer): boolean =>
  new Set(bytes).size >= MIN_SHARE_OF_VARIETY * 256 * (1 - Math.exp(-bytes.length / 256));

/**
 * Whether lines of base64 were cut from a private key. They may start in the middle of a group of four: OpenSSH's do,
 * and so does one whose `+` was taken for a diff's.
 */
export function isKeyMaterial(lines: string): boolean {
  const base64 = lines.replace(/\s/g, "");
  return [0, 2, 3, 1].some((skipped) => {
    const bytes = Buffer.from(base64.slice(skipped), "base64");
    const hex = bytes.toString("hex");
    return ED25519.test(hex) || (NUMBER.test(hex) && isRandom(bytes));
  });
}

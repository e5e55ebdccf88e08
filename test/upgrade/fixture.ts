import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";

const STATE = new URL("0.1.0/state.json.br", import.meta.url);
const RECORDING = new URL("0.1.0/recording.json", import.meta.url);
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 } };

const madeUp = (name: string, length: number): string =>
  createHash("sha512").update(name).digest("base64").replace(/\W/g, "").slice(0, length);

/** Built when a test runs. The recording has `{{name}}` in their place. */
export const SECRETS = {
  master: madeUp("master", 32),
  chosenKey: madeUp("chosen key", 32),
  limitedKey: madeUp("limited key", 32),
  reviewerKey: madeUp("reviewer key", 32),
  revokedKey: madeUp("revoked key", 32),
  clinicKey: madeUp("clinic key", 32),
  provider: madeUp("provider", 32),
  webhook: madeUp("webhook", 32),
  password: madeUp("password", 14),
  usersToken: `ghp_${madeUp("user's token", 36)}`,
  modelsToken: `ghp_${madeUp("model's token", 36)}`,
};

export function saveRecording(recording: object): void {
  let text = JSON.stringify(recording, null, 2);
  for (const [name, secret] of Object.entries(SECRETS)) text = text.replaceAll(secret, `{{${name}}}`);
  writeFileSync(RECORDING, `${text}\n`);
}

export const loadRecording = (): any =>
  JSON.parse(readFileSync(RECORDING, "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => SECRETS[name]));

/** The archive is JSON from each file's path to its bytes in hex. SQLite builds its `-shm` files again. */
export function packState(folder: string): void {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(folder, path)).isFile() && !path.endsWith("-shm"))
    .map((path) => [path, readFileSync(join(folder, path), "hex")]);
  mkdirSync(new URL(".", STATE), { recursive: true });
  writeFileSync(STATE, brotliCompressSync(JSON.stringify(Object.fromEntries(files)), BROTLI));
}

export function unpackState(folder: string): void {
  const files: Record<string, string> = JSON.parse(brotliDecompressSync(readFileSync(STATE)).toString());
  for (const [path, hex] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), hex, "hex");
  }
}

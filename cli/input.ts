import { createReadStream } from "node:fs";
import { Failure } from "./failure.ts";

export const STDIN = "-";

export const nameOf = (path: string): string => (path === STDIN ? "standard input" : path);

/** Decodes a file, or standard input, piece by piece. A byte-order mark is dropped. */
async function* readPieces(path: string): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const notText = new Failure("usage", `${nameOf(path)} is not text in UTF-8. Save it as UTF-8.`);
  let isFirst = true;
  try {
    for await (const bytes of path === STDIN ? process.stdin : createReadStream(path)) {
      // UTF-16 can pass for UTF-8 with a NUL after each letter, and nothing would be found in it.
      if (isFirst && bytes.subarray(0, 2).includes(0)) throw notText;
      isFirst = false;
      yield decoder.decode(bytes, { stream: true });
    }
    yield decoder.decode();
  } catch (error) {
    const isEncoding = (error as NodeJS.ErrnoException).code === "ERR_ENCODING_INVALID_ENCODED_DATA";
    throw isEncoding ? notText.because(error) : Object.assign(error as Error, { path });
  }
}

/** Well under the longest string that Node can hold. */
const MAX_FILE_BYTES = 256 * 1024 * 1024;

const tooLong = (path: string): Failure => new Failure("usage", `${nameOf(path)} is over 256 MiB. Split it.`);

export async function readText(path: string): Promise<string> {
  let text = "";
  for await (const piece of readPieces(path)) {
    text += piece;
    if (text.length > MAX_FILE_BYTES) throw tooLong(path);
  }
  return text;
}

export async function readBytes(path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of path === STDIN ? process.stdin : createReadStream(path)) {
      length += chunk.length;
      if (length > MAX_FILE_BYTES) throw tooLong(path);
      chunks.push(chunk);
    }
  } catch (error) {
    throw Object.assign(error as Error, { path });
  }
  return Buffer.concat(chunks);
}

/** Not node:readline, which also ends a line at U+2028, a character that a JSON string may hold. */
export async function* readLines(path: string): AsyncGenerator<string> {
  let open = "";
  for await (const piece of readPieces(path)) {
    const lines = piece.split("\n");
    lines[0] = open + lines[0];
    open = lines.pop() as string;
    yield* lines;
  }
  if (open) yield open;
}

export interface Row {
  line: number;
  value: Record<string, unknown>;
  /** An error that says where this row is. */
  failure(message: string): Failure;
}

/** Reads JSON Lines of objects, skipping blank lines. */
export async function* readRows(path: string): AsyncGenerator<Row> {
  let count = 0;
  for await (const text of readLines(path)) {
    const line = ++count;
    if (text.trim() === "") continue;
    const failure = (message: string): Failure => new Failure("usage", `${nameOf(path)}, line ${line}: ${message}`);
    const value = parseObject(text);
    if (!value) throw failure("this is not a JSON object. Put one whole object on each line.");
    yield { line, value, failure };
  }
}

/** JSON.parse's own errors quote the input, so they are not passed on. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text.trim());
    return typeof value === "object" && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A secret from a variable or a pipe. Arguments would show in the shell's history and the process list. */
export async function readSecret(variable: string | undefined): Promise<string> {
  if (!variable && process.stdin.isTTY) {
    throw new Failure("usage", "Pipe the value in, or name a variable that holds it with --from-env.");
  }
  const value = variable ? process.env[variable] : (await readText(STDIN)).replace(/\r?\n$/, "");
  if (!value)
    throw new Failure("usage", `${variable ? "That variable" : "Standard input"} is empty. Put the value in it.`);
  return value;
}

import { isLoopback } from "../shared/base/loopback.ts";
import { Failure } from "./failure.ts";

/** Checks an address that a key will be sent to. */
export function secureUrl(text: string): URL {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new Failure("usage", "Give the address in full, like https://weir.example.com or http://127.0.0.1:8787.");
  }
  const url = new URL(text);
  if (url.username || url.password) throw new Failure("usage", "Take the user and password out of the address.");
  if (url.protocol === "http:" && !isLoopback(text)) {
    throw new Failure("usage", `A key would travel to ${url.host} unencrypted. Use https.`);
  }
  return url;
}

/** Redirects are not followed, so a key goes only where it was sent. */
export async function send(url: string, init: RequestInit = {}): Promise<Response> {
  for (const value of Object.values(init.headers ?? {})) {
    // fetch's own error would quote the value.
    if (/[^ -~]/.test(`${value}`))
      throw new Failure("usage", "A key holds a line break or a character outside ASCII. Copy it again.");
  }
  try {
    return await fetch(url, { ...init, redirect: "manual" });
  } catch (error) {
    const { cause, name } = error as Error & { cause?: NodeJS.ErrnoException };
    const reason = cause?.code ?? cause?.message ?? name;
    throw new Failure(
      "unreachable",
      `${new URL(url).origin} does not answer (${reason}). Check the address, and that it is running.`,
    ).because(error);
  }
}

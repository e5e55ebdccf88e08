import { Buffer } from "node:buffer";
import { redactionOf } from "../decide/placeholders/placeholder.ts";
import { writtenForms } from "../detect/exact-values.ts";

const REDACTION = redactionOf("credential");
/** A shorter token would be found inside ordinary words. */
const MIN_TOKEN_CHARS = 6;

/**
 * Takes access tokens out of a reply's bytes before anything reads them. They change by the hour, so the policy's detector,
 * which finds stored credentials, cannot be compiled with them.
 */
export class TokenEchoes {
  readonly #forms: string[];
  #held = "";

  constructor(tokens: readonly string[]) {
    const forms = tokens
      .filter(({ length }) => length >= MIN_TOKEN_CHARS)
      .flatMap((token) => [...writtenForms(token), token.replaceAll("/", "\\/")]);
    this.#forms = [...new Set(forms)].sort((a, b) => b.length - a.length);
  }

  redact(text: string): string {
    return this.#forms.reduce((rest, form) => rest.replaceAll(form, REDACTION), text);
  }

  /** Holds back only an end that could be the start of a token. */
  push(bytes: Uint8Array): Uint8Array {
    const text = this.redact(this.#held + Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1"));
    let safe = text.length;
    for (const form of this.#forms) {
      let at = text.indexOf(form[0], text.length - form.length + 1);
      while (at >= 0 && !form.startsWith(text.slice(at))) at = text.indexOf(form[0], at + 1);
      if (at >= 0) safe = Math.min(safe, at);
    }
    this.#held = text.slice(safe);
    return Buffer.from(text.slice(0, safe), "latin1");
  }

  end(): Uint8Array {
    return Buffer.from(this.#held, "latin1");
  }
}

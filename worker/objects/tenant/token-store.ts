import { seal, unseal } from "../../../shared/base/crypto.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { parseRenewing } from "../../../shared/policy/renewing-credential.ts";
import { logFailure } from "../../platform/failures.ts";
import { digestOf } from "../../platform/secrets.ts";
import { Turns } from "../../platform/turns.ts";
import type { Account } from "./account.ts";
import { requestToken } from "./token-endpoint.ts";

/** A token is renewed this long before it expires, or halfway through a short life. */
const MARGIN_MS = 300_000;
/** The calls that waited behind a failed renewal share its answer, and do not each ask again. */
const FAILURE_MS = 2000;
/** An upstream that rejects even a new token will reject the next, so that is not fetched for this long. */
const REPLACEMENT_MS = 30_000;

export interface AccessToken {
  value: string;
  renewAt: number;
  /** All that its servers may still echo: this token, the one before it, and the newest refresh token. */
  secrets: string[];
}

interface Stored extends Omit<AccessToken, "secrets"> {
  /** A digest of the credential that it came from. */
  source: string;
  expiresAt: number;
  /** Until when a rejection does not replace it. */
  keptUntil: number;
  previous?: string;
  /** Takes the place of the credential's own, which its server may have taken back. */
  refreshToken?: string;
}

const keyOf = (name: string): string => `token:v1:${name}`;

/** The tokens of one tenant's renewing credentials. Each is renewed by one call at a time, as a refresh token may work only once. */
export class TokenStore {
  readonly #kv: SyncKvStorage;
  readonly #turns = new Map<string, Turns>();
  readonly #failures = new Map<string, { refusal: Refusal; until: number }>();

  constructor(kv: SyncKvStorage) {
    this.#kv = kv;
  }

  /** `rejected` is a token that an upstream has answered with 401. `account` reads the account as it is by then. */
  async token(account: () => Account, name: string, rejected?: string): Promise<AccessToken> {
    const turns = this.#turns.get(name) ?? new Turns();
    this.#turns.set(name, turns);
    const { value, renewAt, previous, refreshToken } = await turns.take(() => this.#current(account, name, rejected));
    return { value, renewAt, secrets: [value, previous ?? [], refreshToken ?? []].flat() };
  }

  /** For a credential that has been deleted or replaced. */
  forget(name: string): void {
    this.#kv.delete(keyOf(name));
    this.#failures.delete(name);
  }

  async #current(account: () => Account, name: string, rejected?: string): Promise<Stored> {
    const storedValue = (): string => account().credentials.find((stored) => stored.name === name)?.value ?? "";
    const { id, keys } = account();
    const value = storedValue();
    const source = digestOf(value);
    const sealed = this.#kv.get<Uint8Array>(keyOf(name));
    const opened: Stored | undefined = sealed && JSON.parse(unseal(keys.sealing, keyOf(name), sealed));
    const held = opened?.source === source ? opened : undefined;
    const now = Date.now();
    const isRejected = held !== undefined && held.value === rejected && now >= held.keptUntil;
    if (held && !isRejected && now < held.renewAt) return held;

    try {
      const renewed = await this.#renew(id, name, value, held);
      const stored = { ...renewed, source, keptUntil: isRejected ? now + REPLACEMENT_MS : 0 };
      // The credential, or its tenant, may have been deleted meanwhile.
      if (storedValue() === value) {
        this.#kv.put(keyOf(name), new Uint8Array(seal(keys.sealing, keyOf(name), JSON.stringify(stored))));
      }
      return stored;
    } catch (error) {
      // A token endpoint that is down for a moment stops no call while the old token lasts.
      if (!held || isRejected || Date.now() >= held.expiresAt) throw error;
      logFailure(`the credential ${name} of tenant ${id} was not renewed, so its old token is still in use`, error);
      return { ...held, renewAt: Math.min(held.expiresAt, Date.now() + FAILURE_MS) };
    }
  }

  async #renew(
    tenant: string,
    name: string,
    value: string,
    held?: Stored,
  ): Promise<Omit<Stored, "source" | "keptUntil">> {
    const now = Date.now();
    const failure = this.#failures.get(name);
    if (failure && now < failure.until) throw failure.refusal;
    const credential = parseRenewing(value);
    if (!credential) throw new Refusal("misconfigured", `The credential ${name} is missing or faulty. Store it again.`);
    const newest = held?.refreshToken ? { ...credential, refresh_token: held.refreshToken } : credential;
    try {
      const answer = await requestToken(tenant, name, newest);
      const lastsMs = answer.expires_in * 1000;
      return {
        value: answer.access_token,
        expiresAt: now + lastsMs,
        renewAt: now + Math.max(lastsMs - MARGIN_MS, lastsMs / 2),
        previous: held?.value,
        refreshToken: answer.refresh_token || held?.refreshToken,
      };
    } catch (error) {
      if (error instanceof Refusal) this.#failures.set(name, { refusal: error, until: Date.now() + FAILURE_MS });
      throw error;
    }
  }
}

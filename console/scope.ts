import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Api } from "./api.ts";
import type { Place } from "./location.ts";

/** What every page of a tenant works with. */
export interface Scope {
  api: Api;
  /** The admin API outside any tenant. */
  root: Api;
  place: Place;
  /** An admin or the operator, and not a reviewer. */
  isAdmin: boolean;
  isOperator: boolean;
  /** The id of the key that is signed in. */
  keyId: string;
  link(steps: (string | number)[], query?: Record<string, string>): string;
  /** Says that something was done. */
  announce(message: string): void;
}

export const ScopeContext = createContext(undefined as unknown as Scope);

export const useScope = (): Scope => useContext(ScopeContext);

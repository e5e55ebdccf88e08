import { Buffer } from "node:buffer";
import { seal, unseal } from "../../../shared/base/crypto.ts";
import type { HeaderList } from "../../../shared/read/headers.ts";
import { SESSION_HEADERS } from "../../pipeline/admit.ts";
import { KEY_HEADERS } from "../../pipeline/identify.ts";
import type { Env } from "../../platform/env.ts";
import { masterKeys } from "../../platform/secrets.ts";
import { UPLOAD_SECONDS } from "./spool.ts";

// Google's clients send no key to an upload's address, since the address is the proof. So Weir's holds a ticket: the
// headers that say whose call began the upload, sealed. It opens only at that path, and only while their key is valid.

const PARAMETER = "upload_id=weir.";

interface Ticket<Upload> {
  expiresAt: number;
  headers: HeaderList;
  upload: Upload;
}

const saysWho = (name: string): boolean =>
  KEY_HEADERS.includes(name) || SESSION_HEADERS.includes(name) || name.startsWith("x-weir-");

export const hasTicket = ({ url, method }: Request): boolean => method === "POST" && url.includes(`?${PARAMETER}`);

/** The query for the address at which the pieces of this upload are sent. */
export function ticketQuery(env: Env, request: Request, upload: object): string {
  const { pathname, searchParams } = new URL(request.url);
  const key = searchParams.get("key");
  const headers = [...request.headers].filter(([name]) => saysWho(name));
  if (key) headers.push(["x-goog-api-key", key]);
  const ticket: Ticket<object> = { expiresAt: Date.now() + UPLOAD_SECONDS * 1000, headers, upload };
  const sealed = seal(masterKeys(env, "uploads")[0], pathname, JSON.stringify(ticket));
  return `?${PARAMETER}${Buffer.from(sealed).toString("base64url")}&upload_protocol=resumable`;
}

export function openTicket<Upload>(env: Env, request: Request): Ticket<Upload> | undefined {
  const { pathname, search } = new URL(request.url);
  const sealed = Buffer.from(search.slice(PARAMETER.length + 1).split("&", 1)[0], "base64url");
  for (const key of masterKeys(env, "uploads")) {
    try {
      const ticket: Ticket<Upload> = JSON.parse(unseal(key, pathname, sealed));
      if (Date.now() < ticket.expiresAt) return ticket;
    } catch {
      // It may be sealed under the previous secret. Otherwise the call has only the key that it brought.
    }
  }
  return undefined;
}

/** The request as if the upload's owner had made it. It keeps no key of its own, beside which theirs would go upstream. */
export function redeemTicket(env: Env, request: Request): Request {
  const ticket = hasTicket(request) ? openTicket(env, request) : undefined;
  if (!ticket) return request;
  const headers = new Headers([...request.headers].filter(([name]) => !saysWho(name)));
  for (const [name, value] of ticket.headers) headers.set(name, value);
  return new Request(request, { headers });
}

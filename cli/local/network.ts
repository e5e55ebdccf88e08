import { isIP } from "node:net";
import { isLoopback } from "../../shared/base/loopback.ts";
import { Failure } from "../failure.ts";
import type { Secrets } from "./state-folder.ts";

const MIN_TOKEN_CHARS = 16;

/** Whether other machines can reach this address. It refuses what would not be safe there. */
export function checkHost(host: string, { WEIR_ADMIN_TOKEN, WEIR_KEY }: Secrets): { isShared: boolean } {
  if (!isIP(host)) throw new Failure("usage", "Give --host as an IP address of this machine, or 0.0.0.0 for all.");
  if (isLoopback(`http://${isIP(host) === 6 ? `[${host}]` : host}`)) return { isShared: false };
  const [short] =
    Object.entries({ WEIR_ADMIN_TOKEN, WEIR_KEY }).find(([, { length }]) => length < MIN_TOKEN_CHARS) ?? [];
  if (!short) return { isShared: true };
  const fix = `Give it ${MIN_TOKEN_CHARS} characters or more, or unset it to have one generated.`;
  throw new Failure("usage", `${short} is short enough to be guessed from the network. ${fix}`);
}

import { type Command, Option } from "commander";
import type { Principal } from "../../shared/api/tenants.ts";
import { Failure } from "../failure.ts";
import { secureUrl } from "../http.ts";
import { DEFAULT_STATES, DEFAULT_TENANT, StateFolder } from "../local/state-folder.ts";
import { Admin } from "./admin.ts";

export interface Target {
  url?: string;
  state?: string;
  tenant?: string;
}

export const withGateway = (command: Command): Command =>
  command
    .optionsGroup("Which gateway (default: the one running from this folder):")
    .option("--url <url>", "its address, or WEIR_URL; the token is read from WEIR_ADMIN_TOKEN")
    .addOption(new Option("--state <dir>", "its state folder, which knows the address and token").conflicts("url"));

export const withTenant = (command: Command): Command =>
  withGateway(command).addOption(
    new Option("-t, --tenant <id>", "the tenant, if not the usual one").env("WEIR_TENANT"),
  );

export interface Gateway {
  origin: string;
  /** Where its generated secrets are, if they are on this machine. */
  folder?: StateFolder;
}

/** A deployment is never chosen unasked, and a folder's secrets go only to that folder's own gateway. */
export function findGateway({ state, url = process.env.WEIR_URL }: Target): Gateway {
  if (state) {
    const folder = new StateFolder(state);
    const instance = folder.instance();
    if (instance) return { origin: instance.url, folder };
    throw new Failure("unreachable", `No gateway is running from ${state}. Start one: weir serve --state ${state}`);
  }
  const local = [DEFAULT_STATES.serve, DEFAULT_STATES.dev].map((path) => new StateFolder(path));
  const running = local.flatMap((folder) => {
    const instance = folder.instance();
    return instance ? { origin: instance.url, folder } : [];
  });
  if (url) {
    const { origin } = secureUrl(url);
    return running.find((gateway) => gateway.origin === origin) ?? { origin };
  }
  if (running.length > 0) return running[0];
  throw new Failure(
    "unreachable",
    "No gateway is running from this folder. Run weir serve, or name one with --url or --state.",
  );
}

export function adminOf({ origin, folder }: Gateway): Admin {
  const token = folder?.storedSecrets().WEIR_ADMIN_TOKEN ?? process.env.WEIR_ADMIN_TOKEN;
  if (token) return new Admin(origin, token.trim());
  throw new Failure(
    "usage",
    `Set WEIR_ADMIN_TOKEN to the admin token of ${origin}, or to an admin's or reviewer's key.`,
  );
}

export const connect = (target: Target): Admin => adminOf(findGateway(target));

export async function connectTenant(target: Target): Promise<Admin> {
  const gateway = findGateway(target);
  const admin = adminOf(gateway);
  const tenant =
    target.tenant ?? (await admin.call<Principal>("GET", "/whoami")).tenant ?? gateway.folder?.instance()?.tenant;
  return admin.tenant(tenant ?? DEFAULT_TENANT);
}

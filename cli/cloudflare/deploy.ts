import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isLoopback } from "../../shared/base/loopback.ts";
import { Admin } from "../admin/admin.ts";
import { beginRotation, finishRotation, rewrapAll } from "../admin/master-secret.ts";
import { provision, warnOfMissing } from "../admin/provision.ts";
import { Failure } from "../failure.ts";
import { secureUrl } from "../http.ts";
import { storageOf } from "../local/runtime.ts";
import { describeGateway } from "../local/serve.ts";
import { StateFolder, workerSecrets } from "../local/state-folder.ts";
import { colors, note, progress, report, warn } from "../output.ts";
import type { WorkerConfig } from "../package.ts";
import { DEFAULT_POLICY_FILE } from "../policy/starter.ts";
import { type Account, wranglerAccount } from "./account.ts";
import { AccountApi } from "./api.ts";
import { CONFIG_FILE, writeConfig } from "./config.ts";
import { outOfReach } from "./reach.ts";

const UPLOADED_FILE = "uploaded.json";
/** A new workers.dev name takes a while to get its certificate. */
const START_TIMEOUT_MS = 180_000;
const RETRY_MS = 2000;
/** Longer than a new version of a Worker, or a value in KV, usually takes to reach every location. */
const SPREAD_MS = 120_000;

interface DeployOptions {
  state: string;
  tenant: string;
  name?: string;
  policy?: string;
  url?: string;
  subdomain?: string;
  dryRun?: boolean;
}

async function waitUntilAnswering(admin: Admin): Promise<void> {
  const deadline = Date.now() + START_TIMEOUT_MS;
  for (;;) {
    progress(`Waiting for ${admin.origin} to answer…`);
    try {
      await admin.call("GET", "/whoami");
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(RETRY_MS);
  }
}

/** A master secret that is replaced takes all stored data with it. */
async function requireOwnWorker(account: Account, folder: StateFolder, name: string): Promise<void> {
  if (
    folder.read<{ name: string }>(UPLOADED_FILE)?.name === name ||
    !(await account.secretNames()).includes("WEIR_MASTER_SECRET")
  )
    return;
  const fix = "Deploy from that folder with --state, or make a second gateway with --name.";
  throw new Failure(
    "usage",
    `The Worker ${name} was deployed from another state folder, which has its master secret. ${fix}`,
  );
}

function chooseAccount(accounts: { id: string; name: string }[], { account_id }: WorkerConfig): string {
  const chosen = account_id || process.env.CLOUDFLARE_ACCOUNT_ID || (accounts.length === 1 && accounts[0].id);
  if (chosen) return chosen;
  const listed = accounts.map(({ id, name }) => `\n  ${id}  ${name}`).join("");
  throw new Failure("usage", `Set CLOUDFLARE_ACCOUNT_ID to the account that is to have the gateway.${listed}`);
}

/** What a Worker needs before its first upload. Each step finds what an earlier run has made, so any can fail. */
async function prepare(account: Account, folder: StateFolder, config: WorkerConfig, subdomain?: string): Promise<void> {
  const api = new AccountApi(config.account_id as string, await account.login());
  await api.requireSubdomain(subdomain);
  const unbound = config.kv_namespaces.filter(({ id }) => !id);
  // A Worker that exists keeps the namespace that it has.
  if (unbound.length === 0 || (await account.secretNames()).length > 0) return;
  for (const namespace of unbound) {
    // The title that wrangler would give it.
    namespace.id = await api.namespace(`${config.name}-${namespace.binding.toLowerCase()}`);
  }
  folder.write(CONFIG_FILE, config);
}

export async function deploy(options: DeployOptions): Promise<void> {
  const { tenant, dryRun } = options;
  const folder = new StateFolder(options.state);
  if (existsSync(storageOf(folder)))
    throw new Failure("usage", `${folder.path} belongs to a local gateway. Choose another --state.`);
  const given = options.url && secureUrl(options.url).origin;
  const path = options.policy ?? (existsSync(DEFAULT_POLICY_FILE) ? DEFAULT_POLICY_FILE : undefined);
  const loaded = path ? await (await import("../policy/load.ts")).loadPolicy(path) : undefined;
  const known = given || folder.instance()?.url;
  const unreachable = loaded && !(known && isLoopback(known)) && outOfReach(loaded.settings);
  const config = writeConfig(folder, options.name);
  const { name } = config;
  const account = wranglerAccount(folder);
  if (dryRun) {
    if (unreachable) warn(`A deploy would be refused. ${unreachable}`);
    await account.upload({}, { dryRun });
    return report(
      { dryRun, name, policy: path },
      `The Worker ${name} builds${path ? `, and ${path} is valid` : ""}. Nothing was sent.`,
    );
  }

  const accounts = await account.logIn();
  if (unreachable) throw new Failure("usage", unreachable);
  const isFirst = !folder.instance();
  if (isFirst) config.account_id = chooseAccount(accounts, config);
  await requireOwnWorker(account, folder, name);
  if (isFirst) await prepare(account, folder, config, options.subdomain);
  // Variables are left out: those in the shell may well be a local gateway's.
  const secrets = folder.secrets({});
  folder.write(UPLOADED_FILE, { name });
  const targets = await account.upload(workerSecrets(secrets));
  const url = known || targets.find((target) => target.startsWith("https://"));
  if (!url)
    throw new Failure("failed", "The Worker is uploaded, but has no workers.dev address. Run this again with --url.");
  folder.announce({ url, tenant });

  const admin = new Admin(url, secrets.WEIR_ADMIN_TOKEN);
  await waitUntilAnswering(admin);
  const provisioned = await provision(admin, tenant, { folder, secrets, policy: loaded?.source });
  warnOfMissing(provisioned.missingCredentials);
  report({ url, tenant, ...provisioned, secretsFile: folder.secretsPath }, [
    `Weir is live on ${colors.bold(url)}`,
    ...describeGateway(url, folder, tenant, provisioned),
    `\nBack up ${folder.secretsPath}: stored data cannot be read without it.`,
    `Other commands reach this gateway with --state ${folder.path}`,
  ]);
}

export async function rotateOnCloudflare(folder: StateFolder, url: string, spreadMs = SPREAD_MS): Promise<number> {
  async function wait(what: string): Promise<void> {
    note(`Waiting ${spreadMs / 1000} seconds for ${what} to reach every location.`);
    await sleep(spreadMs);
  }
  const account = wranglerAccount(folder);
  writeConfig(folder, undefined);
  await account.logIn();
  const secrets = beginRotation(folder);
  await account.upload(workerSecrets(secrets));
  await wait("the new secret");
  const tenants = await rewrapAll(new Admin(url, secrets.WEIR_ADMIN_TOKEN));
  await wait("the re-encrypted tenants");
  // An upload never removes a secret, so the old one is overwritten with the new.
  await account.upload({ WEIR_PREVIOUS_MASTER_SECRET: secrets.WEIR_MASTER_SECRET });
  finishRotation(folder);
  return tenants;
}

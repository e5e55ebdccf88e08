import { setTimeout as sleep } from "node:timers/promises";
import { Admin } from "../admin/admin.ts";
import { type Provisioned, provision, warnOfMissing } from "../admin/provision.ts";
import { Failure } from "../failure.ts";
import { colors, report, warn } from "../output.ts";
import { loadPolicy, openPolicy } from "../policy/load.ts";
import { prepareCleanStop } from "./clean-stop.ts";
import { checkHost } from "./network.ts";
import { HOST, requireFreePort, requireUnused, startRuntime, withPrivateRuntime } from "./runtime.ts";
import { DEFAULT_TENANT, type Secrets, StateFolder } from "./state-folder.ts";
import { runtimeStopping, stopRequested } from "./stop-signals.ts";

const EXIT_NOTICE_MS = 200;

export interface ServeOptions {
  host?: string;
  port: number;
  state: string;
  policy?: string;
}

/** A generated secret is shown on a terminal, but kept out of a log. */
function describeSecret(name: keyof Secrets, folder: StateFolder): string {
  const generated = folder.storedSecrets()[name];
  if (!generated) return `from the variable ${name}`;
  return process.stdout.isTTY ? generated : `${name} in ${folder.secretsPath}`;
}

export function describeGateway(url: string, folder: StateFolder, tenant: string, done: Provisioned): string[] {
  return [
    `  Tenant       ${tenant}, policy version ${done.policyVersion}`,
    `  Upstreams    ${done.upstreams.map((name) => `${url}/${name}`).join(`\n${" ".repeat(15)}`) || "none"}`,
    `  Agent key    ${describeSecret("WEIR_KEY", folder)}`,
    `  Admin token  ${describeSecret("WEIR_ADMIN_TOKEN", folder)}`,
  ];
}

/** The runs that wait for the gateway, and say when it is needed no more. */
export interface LeaseHolders {
  ready(): void;
  unused: Promise<"stop">;
}

export async function serve(
  { host = HOST, port, state, policy: path }: ServeOptions,
  holders?: LeaseHolders,
): Promise<void> {
  const folder = new StateFolder(state);
  const file = path === undefined ? undefined : await openPolicy(path);
  await requireUnused(folder);
  const secrets = folder.secrets(process.env);
  const { isShared } = checkHost(host, secrets);
  await requireFreePort(port, host);

  const provisioned = await withPrivateRuntime(folder, secrets, (url) =>
    provision(new Admin(url, secrets.WEIR_ADMIN_TOKEN), DEFAULT_TENANT, { folder, secrets, policy: file?.source }),
  ).catch(async (error) => {
    // The Worker checks the policy. Only if it objects is the detector loaded here too, to give the lines.
    if (path && error.details?.problems) await loadPolicy(path);
    throw error;
  });

  const runtime = await startRuntime(folder, secrets, port, host);
  const stopping = stopRequested();
  const { url } = runtime;
  const stopCleanly = await prepareCleanStop(url, secrets.WEIR_ADMIN_TOKEN);
  folder.announce({ url, tenant: DEFAULT_TENANT, pid: process.pid });
  if (isShared) warn(`Weir takes plain HTTP on ${host}. Put TLS in front of it, as docs/service.md shows.`);
  warnOfMissing(provisioned.missingCredentials);
  report({ url, tenant: DEFAULT_TENANT, ...provisioned, secretsFile: folder.secretsPath }, [
    `Weir is listening on ${colors.bold(url)}`,
    ...describeGateway(url, folder, DEFAULT_TENANT, provisioned),
  ]);

  holders?.ready();

  let cause = await Promise.race([stopping, runtimeStopping(url), runtime.ended, holders?.unused ?? stopping]);
  try {
    if (cause === "stop") return await stopCleanly();
  } catch (error) {
    // A workerd that is killed drops its connections before its end is known.
    cause = await Promise.race([runtime.ended, sleep(EXIT_NOTICE_MS, null)]);
    if (!cause) throw error;
  } finally {
    await runtime.stop();
  }
  throw new Failure(
    "failed",
    `The runtime was ended${cause ? ` by ${cause}` : ""}. Its state is safe: start weir serve again.`,
  );
}

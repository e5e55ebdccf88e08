import { Failure } from "../failure.ts";
import type { StateFolder } from "../local/state-folder.ts";
import { warn } from "../output.ts";
import { builtWorkerConfig, type WorkerConfig } from "../package.ts";

export const CONFIG_FILE = "wrangler.json";

/**
 * Brings the folder's copy up to date. Weir's are the code, its date and its objects. All else that the owner has added or
 * changed is kept, and so is the id of the KV namespace.
 */
export function writeConfig(folder: StateFolder, wanted: string | undefined): WorkerConfig {
  const built = builtWorkerConfig();
  const old = folder.read<WorkerConfig>(CONFIG_FILE);
  const name = wanted ?? old?.name ?? built.name;
  const isRenamed = old && name !== old.name;
  if (isRenamed && folder.instance()) {
    throw new Failure(
      "usage",
      `${folder.path} belongs to the Worker ${old.name}. Choose another --state for a second one.`,
    );
  }
  const namespaces = [...built.kv_namespaces, ...(isRenamed ? [] : (old?.kv_namespaces ?? []))];
  const logs = { ...built.observability?.logs, ...old?.observability?.logs };
  const config: WorkerConfig = {
    ...old,
    ...built,
    name,
    compatibility_flags: [...new Set([...built.compatibility_flags, ...(old?.compatibility_flags ?? [])])],
    limits: { ...built.limits, ...old?.limits },
    observability: { ...old?.observability, logs },
    kv_namespaces: [...new Map(namespaces.map((namespace) => [namespace.binding, namespace])).values()],
  };
  if (logs.invocation_logs || config.observability?.traces?.enabled) {
    warn(
      `${CONFIG_FILE} turns on Cloudflare's invocation logs or traces. They record URLs, which may hold personal data.`,
    );
  }
  folder.write(CONFIG_FILE, config);
  return config;
}

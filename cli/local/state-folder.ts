import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../failure.ts";
import { parseObject } from "../input.ts";

export const DEFAULT_TENANT = "default";
export const DEFAULT_STATES = { serve: ".weir/serve", dev: ".weir/dev", deploy: ".weir/cloudflare" };

const SECRETS_FILE = "secrets.json";
const INSTANCE_FILE = "instance.json";

/** Each has the name of the variable that can give it. */
export interface Secrets {
  WEIR_MASTER_SECRET: string;
  WEIR_PREVIOUS_MASTER_SECRET?: string;
  WEIR_ADMIN_TOKEN: string;
  WEIR_KEY: string;
}

/** Where the folder's gateway answers. */
export interface Instance {
  url: string;
  tenant: string;
  /** Of a local one. */
  pid?: number;
}

export const randomSecret = (): string => randomBytes(32).toString("hex");

/** The secrets that the Worker itself is given. */
export const workerSecrets = ({ WEIR_KEY: _, ...secrets }: Secrets): Record<string, string> => secrets;

function isAlive(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** What the command keeps about one gateway. Only its owner can read it. */
export class StateFolder {
  readonly path: string;
  readonly secretsPath: string;

  constructor(path: string) {
    this.path = path;
    this.secretsPath = join(path, SECRETS_FILE);
  }

  read<Content>(name: string): Content | undefined {
    const path = join(this.path, name);
    if (!existsSync(path)) return undefined;
    const content = parseObject(readFileSync(path, "utf8"));
    if (!content) throw new Failure("usage", `${path} is damaged. Restore it from a backup.`);
    return content as Content;
  }

  /** A crash leaves the old file or the new one, never a part. Returns its path. */
  write(name: string, content: object | string): string {
    // The folder may lie in the user's repository.
    if (mkdirSync(this.path, { recursive: true, mode: 0o700 })) writeFileSync(join(this.path, ".gitignore"), "*\n");
    const path = join(this.path, name);
    const text = typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`;
    // Two runs may start at once.
    const draft = `${path}.${process.pid}`;
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    renameSync(draft, path);
    return path;
  }

  storedSecrets(): Partial<Secrets> {
    return this.read(SECRETS_FILE) ?? {};
  }

  storeSecrets(secrets: Partial<Secrets>): void {
    this.write(SECRETS_FILE, secrets);
  }

  /** Generates and keeps those that are neither given nor stored. What is given is never written. */
  secrets(given: NodeJS.ProcessEnv): Secrets {
    const stored = this.storedSecrets();
    const secrets: Partial<Secrets> = {};
    for (const name of ["WEIR_MASTER_SECRET", "WEIR_ADMIN_TOKEN", "WEIR_KEY"] as const) {
      const value = given[name]?.trim();
      if (!value) stored[name] ??= randomSecret();
      secrets[name] = value || stored[name];
      // A replaced token is of no more use, but data may still depend on a master secret.
      if (value && name !== "WEIR_MASTER_SECRET") delete stored[name];
    }
    this.storeSecrets(stored);
    const previous = given.WEIR_PREVIOUS_MASTER_SECRET?.trim() || stored.WEIR_PREVIOUS_MASTER_SECRET;
    return { ...(secrets as Secrets), ...(previous && { WEIR_PREVIOUS_MASTER_SECRET: previous }) };
  }

  instance(): Instance | undefined {
    const instance = this.read<Instance>(INSTANCE_FILE);
    return instance?.pid === undefined || isAlive(instance.pid) ? instance : undefined;
  }

  announce(instance: Instance): void {
    this.write(INSTANCE_FILE, instance);
    if (instance.pid) process.once("exit", () => rmSync(join(this.path, INSTANCE_FILE), { force: true }));
  }
}

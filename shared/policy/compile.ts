import { Refusal, type RefusalCode } from "../base/refusal.ts";
import { createDetector, DETECTOR_BYTES } from "../detect/detector.ts";
import type { DetectionOptions, Detector } from "../detect/types.ts";
import { accessKeyIn } from "./aws.ts";
import { typesOf } from "./cross-check.ts";
import { isToolProtocol } from "./protocol-names.ts";
import { secretsIn } from "./renewing-credential.ts";
import type { Policy } from "./schema.ts";

/** A policy ready to serve. Compile each version once per isolate: caches hang on this object's identity. */
export interface CompiledPolicy {
  /** Its word lists are without their words, which only the detector holds. */
  readonly settings: Policy;
  readonly detector: Detector;
  /** The detector for the traffic of an upstream that turns these off. */
  detectorWithout(disabled: readonly string[] | undefined): Detector;
  readonly types: ReadonlySet<string>;
  /** The most that it keeps alive, with its caches full. */
  readonly bytes: number;
}

/** The names that a policy needs in the tenant's encrypted store. */
export function credentialNames(policy: Policy): string[] {
  const used = Object.values(policy.upstreams).flatMap(({ credential }) => (credential ? [credential.name] : []));
  const own = [policy.webhook?.secret, policy.audit.collector?.credential].filter((name) => name !== undefined);
  return [...new Set([...used, ...policy.secrets, ...own])];
}

/** A shorter credential would be found inside ordinary words. */
const MIN_CREDENTIAL_CHARS = 6;

/** The stored values, the parts of a key for AWS, and for basic authentication the pair that is sent and its password. */
export function credentialValues(policy: Policy, credentials: ReadonlyMap<string, string>): string[] {
  const derived = Object.values(policy.upstreams).flatMap(({ credential }) => {
    const value = credential && credentials.get(credential.name);
    if (!value) return [];
    if (credential.as === "sigv4") return Object.values(accessKeyIn(value) ?? {}).flatMap((part) => part ?? []);
    if (credential.username !== undefined) return [`${credential.username}:${value}`];
    return credential.as === "basic" ? [value.slice(value.indexOf(":") + 1) || value.slice(0, -1)] : [];
  });
  const stored = credentialNames(policy).flatMap((name) => secretsIn(credentials.get(name) ?? ""));
  return [...stored, ...derived].filter((value) => value.length >= MIN_CREDENTIAL_CHARS);
}

/** The default settings and the tables that other modules build for each policy, measured in workerd. */
const BASE_BYTES = 4500;
/** What `bytesOf` makes of those settings, whose keys and texts all policies share. */
const DEFAULTS_BYTES = 9000;

/** What V8 takes at most for parsed JSON. */
function bytesOf(value: unknown): number {
  if (typeof value === "string") return 32 + 2 * value.length;
  if (typeof value !== "object" || value === null) return 24;
  if (Array.isArray(value)) return value.reduce((sum: number, item) => sum + bytesOf(item), 64);
  return Object.entries(value).reduce((sum, [key, item]) => sum + 16 + bytesOf(key) + bytesOf(item), 64);
}

/** A stored policy may be past today's limits. It loads, and each call is refused with what to change. */
function detectorFor(options: DetectionOptions): ReturnType<typeof createDetector> {
  try {
    return createDetector(options);
  } catch (error) {
    if (error instanceof Refusal) return refusingDetector(error.code, error.message);
    throw error;
  }
}

function refusingDetector(code: RefusalCode, message: string): ReturnType<typeof createDetector> {
  const refuse = (): never => {
    throw new Refusal(code, message);
  };
  return { ...createDetector(), scan: refuse, stream: refuse, without: () => ({ scan: refuse, stream: refuse }) };
}

export function compilePolicy(policy: Policy, credentials: ReadonlyMap<string, string>): CompiledPolicy {
  const { rules, wordLists, allow, thresholds, disable, guarded } = policy;
  const secrets = credentialValues(policy, credentials);
  const detector = detectorFor({ rules, wordLists, allow, thresholds, disable, secrets, guarded });
  const settings = { ...policy, wordLists: wordLists.map((list) => ({ ...list, words: [] })) };
  const narrowed = new Map<string | undefined, Detector>();
  for (const upstream of Object.values(policy.upstreams)) {
    if (upstream.disable?.length) narrowed.set(upstream.disable.join(), detector.without(upstream.disable));
  }
  const ownBytes = Math.max(0, bytesOf(settings) - DEFAULTS_BYTES);
  // The guard on tools' results builds the credentials' table a second time.
  const hasTools = Object.values(policy.upstreams).some(({ protocol }) => isToolProtocol(protocol));
  const guardBytes = hasTools ? detector.secretBytes : 0;
  return {
    settings,
    detector,
    detectorWithout: (disabled) => narrowed.get(disabled?.join()) ?? detector,
    types: typesOf(policy),
    bytes: BASE_BYTES + ownBytes + guardBytes + detector.bytes + narrowed.size * DETECTOR_BYTES,
  };
}

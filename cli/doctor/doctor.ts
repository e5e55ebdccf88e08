import type { FindingTally } from "../../shared/decide/tally.ts";
import { POLICY_REFUSALS } from "../../shared/features/audit/record.ts";
import type { ProtocolName } from "../../shared/policy/protocol-names.ts";
import { MODEL_PROTOCOLS } from "../../shared/protocols/protocols.ts";
import { findGateway } from "../admin/connect.ts";
import { Failure } from "../failure.ts";
import { secureUrl, send } from "../http.ts";
import { parseObject } from "../input.ts";
import { colors, counted, failUnless, progress, report, table } from "../output.ts";
import { type Canary, callWith, canariesFor } from "./canaries.ts";

/** A policy may require a session and a subject. A dry run teaches its session nothing, so canaries can share one. */
const RUN_ID = `doctor-${crypto.randomUUID()}`;
const TIMEOUT_MS = 30_000;
const REFUSED_BY_POLICY = new RegExp(POLICY_REFUSALS.join("|"));

interface DoctorOptions {
  upstream?: string;
  protocol?: ProtocolName;
  state?: string;
}

interface DryRun {
  verdict: string;
  observed: boolean;
  findings: FindingTally[];
  body: string;
}

type Fate = "hidden" | "refused" | "gets through";

const causeIn = (text: string, status: number): string =>
  (parseObject(text)?.error as { message?: string } | undefined)?.message ?? `The status was ${status}.`;

/** Comes first, so that the key goes to nothing but a gateway. */
async function requireHealthy(origin: string): Promise<void> {
  const response = await send(`${origin}/_weir/health`, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  const text = await response.text();
  if (parseObject(text)?.status === "ok") return;
  throw new Failure(
    "failed",
    `${origin} is not a working Weir gateway, so calls to it are not protected. ${causeIn(text, response.status)}`,
  );
}

async function fateOf(canary: Canary, base: string, protocol: ProtocolName, key: string): Promise<Fate> {
  const { path, body } = callWith(canary, protocol);
  const response = await send(base + path, {
    method: "POST",
    headers: {
      "x-weir-key": key,
      "x-weir-dry-run": "true",
      "x-weir-session": RUN_ID,
      "x-weir-subject": RUN_ID,
      "content-type": "application/json",
    },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const text = await response.text();
  const answer = parseObject(text) as Partial<DryRun> | undefined;
  if (answer?.observed) return "gets through";
  if (answer?.body) return answer.body.includes(canary.value) ? "gets through" : "hidden";
  if (REFUSED_BY_POLICY.test(answer?.verdict ?? (response.ok ? "" : text))) return "refused";
  // For a tool the answer has no body, since that would hold restored values.
  const actions = answer?.findings?.map(({ action }) => action);
  if (actions) return actions.length === 0 || actions.includes("allow") ? "gets through" : "hidden";
  throw new Failure("failed", `${base} did not take the dry run. ${causeIn(text, response.status)}`);
}

export async function doctor(address: string | undefined, options: DoctorOptions): Promise<void> {
  const { origin, folder } = findGateway({ url: address, state: options.state });
  const url = address === undefined ? undefined : secureUrl(address);
  if (url && url.origin !== origin)
    throw new Failure("usage", `${options.state} belongs to ${origin}. Leave out the URL, or --state.`);
  const upstream = url?.pathname.split("/")[1] || options.upstream || "openai";
  const protocol =
    options.protocol ?? (Object.hasOwn(MODEL_PROTOCOLS, upstream) ? (upstream as ProtocolName) : "openai");
  const key = process.env.WEIR_KEY?.trim() || folder?.storedSecrets().WEIR_KEY;
  if (!key) throw new Failure("usage", "Set WEIR_KEY to the agent key whose calls you want checked.");
  await requireHealthy(origin);

  const base = `${origin}/${upstream}`;
  const canaries = canariesFor(protocol);
  const results: { canary: string; place: string; result: Fate }[] = [];
  for (const canary of canaries) {
    progress(`Canary ${results.length + 1} of ${canaries.length}`);
    results.push({ canary: canary.name, place: canary.place, result: await fateOf(canary, base, protocol, key) });
  }
  const through = results.filter(({ result }) => result === "gets through").length;
  report({ ok: through === 0, url: base, through, results }, [
    table(results),
    through === 0
      ? colors.green(`\nNone of ${counted(results.length, "check")} would get anything through to ${upstream}.`)
      : colors.red(
          `\n${through} of ${results.length} would reach ${upstream}. Look at the policy's mode, actions, allow and disable.`,
        ),
  ]);
  failUnless(through === 0);
}

import { credentialNames } from "../../shared/policy/compile.ts";
import { counted, report } from "../output.ts";
import { loadBase, loadPolicy } from "./load.ts";

interface CheckOptions {
  /** The file of the base policy that it extends. */
  over?: string;
}

export async function checkRules(path: string, { over }: CheckOptions): Promise<void> {
  const { settings } = await loadPolicy(path, { samples: false, base: over ? await loadBase(over) : undefined });
  const upstreams = Object.keys(settings.upstreams);
  const credentials = credentialNames(settings);
  const rules = settings.rules.length + settings.wordLists.length;
  report({ ok: true, upstreams, rules, credentials }, [
    `${path} is valid: ${counted(upstreams.length, "upstream")}, ${counted(rules, "rule")} of its own.`,
    ...(credentials.length > 0 ? [`It needs the credentials ${credentials.join(", ")}.`] : []),
  ]);
}

export async function testRules(path: string, { over }: CheckOptions): Promise<void> {
  const { settings } = await loadPolicy(path, { base: over ? await loadBase(over) : undefined });
  const counts = settings.rules.map(({ samples }) => (samples?.match?.length ?? 0) + (samples?.miss?.length ?? 0));
  const samples = counts.reduce((sum, count) => sum + count, settings.samples.length);
  const untested = settings.rules.filter((_, index) => counts[index] === 0).map(({ id }) => id);
  report({ ok: true, samples, untested }, [
    samples > 0 ? `${counted(samples, "sample")} passed.` : `${path} is valid, but has no samples to run.`,
    ...(untested.length > 0 ? [`Rules with no "samples": ${untested.join(", ")}.`] : []),
  ]);
}

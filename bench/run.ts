import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { coldStart } from "./gateway/cold.ts";
import { features } from "./gateway/features.ts";
import { latency, throughput } from "./gateway/latency.ts";
import { memory } from "./gateway/memory.ts";
import { peer } from "./gateway/peer.ts";
import { protocols } from "./gateway/protocols.ts";
import { Rig } from "./gateway/rig.ts";
import { scaling } from "./gateway/scaling.ts";
import { streams } from "./gateway/streams.ts";
import { tenants } from "./gateway/tenants.ts";

type Part = (dataDir: string | undefined) => Promise<void>;

const onRig =
  (measure: (rig: Rig) => Promise<void>, inspect = false): Part =>
  async (dataDir) => {
    const rig = await new Rig(dataDir).start(inspect);
    await measure(rig).finally(() => rig.stop());
  };

const PARTS: Record<string, Part> = {
  scan: async (dataDir) => (await import("./scan.ts")).run(dataDir),
  languages: async (dataDir) => (await import("./languages.ts")).run(dataDir),
  latency: onRig(latency),
  throughput: onRig(throughput),
  streams: onRig(streams),
  protocols: onRig(protocols),
  features: onRig(features),
  documents: onRig(async (rig) => (await import("./documents/cost.ts")).documents(rig)),
  cold: onRig(coldStart),
  peer: onRig(peer),
  tenants: onRig(tenants),
  scaling: onRig(scaling),
  memory: onRig(memory, true),
  "documents-memory": async () => (await import("./documents/memory.ts")).run(),
  purposes: async (dataDir) => (await import("./purposes.ts")).run(dataDir),
  evidence: async (dataDir) => (await import("./evidence.ts")).run(dataDir),
  service: async () => (await import("./service.ts")).run(),
  replay: async (dataDir) => (await import("./replay.ts")).run(dataDir),
  utility: async (dataDir) => (await import("./utility/main.ts")).run(dataDir),
};

const { values, positionals } = parseArgs({ options: { only: { type: "string" } }, allowPositionals: true });
// The utility measure runs real models, so it has to be asked for.
const chosen = values.only?.split(",") ?? Object.keys(PARTS).filter((name) => name !== "utility");
if (!chosen.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`Usage: npm run bench -- [DATA_DIR] [--only ${Object.keys(PARTS).join(",")}]`);
  process.exit(2);
}
console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}`);
for (const name of chosen) {
  console.log(`\n${name}`);
  await PARTS[name](positionals[0]);
}

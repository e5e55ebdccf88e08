import { join } from "node:path";
import { z } from "zod";
import type { Runtime } from "../../test/support/runtime.ts";
import { POLICIES, startWeir } from "./arms.ts";
import { measureChat } from "./chat.ts";
import { measureCopying } from "./copying.ts";
import { HELD_OUT } from "./held-out.ts";
import { FOLDER, findServer, type Server } from "./models.ts";
import { measureRetrieval } from "./retrieval.ts";
import { SEEN } from "./seen.ts";
import { tasksOf } from "./task.ts";

const MEASURES = ["tasks", "retrieval", "copying"];
const TICKET_SEEDS = { seen: "seen", "held-out": "held-out tickets" };

const listOf = (choices: string[], usual: string[]) =>
  z
    .string()
    .transform((text) => text.split(","))
    .pipe(z.array(z.enum(choices)))
    .default(usual);

const Settings = z.object({
  UTILITY_MEASURES: listOf(MEASURES, MEASURES),
  UTILITY_ARMS: listOf(Object.keys(POLICIES), ["default", "substitute"]),
  UTILITY_TASKS: z.enum(["seen", "held-out"]).default("seen"),
  UTILITY_EACH: z.coerce.number().int().positive().default(10),
  UTILITY_CHECKOUT: z.string().default(join(import.meta.dirname, "../..")),
});

/** Measures what hiding costs a model. docs/utility.md has the method and the settings. */
export async function run(dataDir: string | undefined): Promise<void> {
  const { data: settings, error } = Settings.safeParse(process.env);
  if (error) throw new Error(z.prettifyError(error));

  /** Each measure gets a new Worker, which has learnt nothing from another. */
  const withWeir = async (measure: (weir: Runtime) => Promise<void>): Promise<void> => {
    const weir = await startWeir(settings.UTILITY_CHECKOUT);
    await measure(weir).finally(() => weir.dispose());
  };
  const withModel = async (role: "chat" | "embedder", measure: (weir: Runtime, server: Server) => Promise<void>) => {
    const server = await findServer(role);
    if (!server) return console.log(`  Skipped: there is no ${role}.gguf in ${FOLDER}. See docs/utility.md.`);
    console.log(`  ${server.model}`);
    await withWeir((weir) => measure(weir, server)).finally(server.stop);
  };

  const { UTILITY_MEASURES: measures, UTILITY_TASKS: set } = settings;
  if (measures.includes("tasks")) {
    const tasks = tasksOf(set === "seen" ? SEEN : HELD_OUT, settings.UTILITY_EACH);
    await withModel("chat", (weir, server) => measureChat(weir, server, tasks, settings.UTILITY_ARMS));
  }
  if (measures.includes("retrieval")) {
    await withModel("embedder", (weir, server) => measureRetrieval(weir, server, TICKET_SEEDS[set]));
  }
  if (measures.includes("copying")) {
    if (dataDir) await withWeir((weir) => measureCopying(weir, join(dataDir, "traffic", "taubench-airline.jsonl")));
    else console.log("  Skipped: copying needs a data folder with traffic/taubench-airline.jsonl.");
  }
}

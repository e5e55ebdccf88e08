import assert from "node:assert/strict";
import type { CreateEmbeddingResponse } from "openai/resources";
import type { Runtime } from "../../test/support/runtime.ts";
import { report } from "../figures.ts";
import { type Arm, direct, throughWeir } from "./arms.ts";
import { plantedIn } from "./leaks.ts";
import type { Server } from "./models.ts";
import { Dice, inventPeople, type Person } from "./people.ts";
import { startProvider } from "./provider.ts";
import { FAULTS, mentions } from "./task.ts";

const TICKETS = 20;
const ROUNDS = 5;

const WORDINGS = [
  (name: string, item: string) => `${name} wrote that the ${item} arrived broken and asked for a refund.`,
  (name: string, item: string) => `Customer ${name} was charged twice for a ${item}.`,
  (name: string, item: string) => `The ${item} that ${name} ordered is two weeks late.`,
  (name: string, item: string) => `Call from ${name}: the ${item} stopped working after a day.`,
];

const SPELLINGS: Record<string, (person: Person) => string> = {
  "full name": ({ name }) => name,
  "lower-case name": ({ name }) => name.toLowerCase(),
  surname: ({ last }) => last,
};

const dot = (a: number[], b: number[]): number => a.reduce((total, value, at) => total + value * b[at], 0);

/** One call for each text, with no session: an index is filled long before it is searched. */
async function embed(arm: Arm, model: string, input: string): Promise<number[]> {
  const response = await arm.post("/embeddings", { model, input, encoding_format: "float" });
  const text = await response.text();
  assert.ok(response.ok, `${arm.name} answered ${response.status}: ${text}`);
  const [{ embedding }] = (JSON.parse(text) as CreateEmbeddingResponse).data;
  const length = Math.sqrt(dot(embedding, embedding));
  return embedding.map((value) => value / length);
}

/** Asks for each of 20 tickets by its customer's name. It is found if it is the nearest. */
export async function measureRetrieval(weir: Runtime, server: Server, seed: string): Promise<void> {
  const provider = await startProvider(server);
  const search = async (arm: Arm) => {
    const tally = () => ({ found: 0, leaked: 0 });
    const counts = Object.fromEntries(["tickets", ...Object.keys(SPELLINGS)].map((name) => [name, tally()]));
    const send = async (group: string, person: Person, text: string): Promise<number[]> => {
      const vector = await embed(arm, server.model, text);
      counts[group].leaked += plantedIn(provider.last.raw, [person]).filter((part) => mentions(text, part)).length;
      return vector;
    };
    for (let round = 0; round < ROUNDS; round++) {
      const dice = new Dice(`${seed} ${round}`);
      const people = inventPeople(dice, TICKETS);
      const index: number[][] = [];
      for (const person of people) {
        index.push(await send("tickets", person, dice.pick(WORDINGS)(person.name, dice.pick(FAULTS))));
      }
      for (const [spelling, spell] of Object.entries(SPELLINGS)) {
        for (const [wanted, person] of people.entries()) {
          const query = await send(spelling, person, `What did ${spell(person)} complain about?`);
          const scores = index.map((ticket) => dot(ticket, query));
          counts[spelling].found += Number(scores.indexOf(Math.max(...scores)) === wanted);
        }
      }
    }
    return counts;
  };
  try {
    const baseline = await search(direct(provider.url));
    const counts = await search((await throughWeir(weir, "default", provider.url)) as Arm);
    for (const spelling of Object.keys(SPELLINGS)) {
      const [found, foundDirectly] = [counts[spelling].found, baseline[spelling].found];
      const detail = `${found} against ${foundDirectly}, of ${TICKETS * ROUNDS}`;
      report(`retrieval by ${spelling}, of direct`, (100 * found) / foundDirectly, "%", detail, { atLeast: 90 });
    }
    const groups = Object.entries(counts);
    const leaked = groups.reduce((total, [, { leaked }]) => total + leaked, 0);
    const detail = groups.map(([name, { leaked }]) => `${name} ${leaked} of ${baseline[name].leaked}`).join(", ");
    report("retrieval: values that reached the provider", leaked, "", detail);
  } finally {
    await provider.close();
  }
}

import { InvalidArgumentError, program } from "commander";
import { MAX_CALLS } from "./planted.ts";
import { runFaults } from "./run.ts";
import { sessionsFor, TENANTS } from "./traffic.ts";

const CALLS_PER_KILL = 20_000;
const EXAMPLES = 5;

function wholeNumber(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_CALLS) return Number(text);
  throw new InvalidArgumentError(`Use a whole number from 1 to ${MAX_CALLS}.`);
}

const { calls, seed, minutes } = program
  .name("npm run faults --")
  .description("Calls a local gateway while everything around it fails, and checks its promises.")
  .option("--calls <n>", "how many calls to make", wholeNumber, 100_000)
  .option("--seed <n>", "fixes the calls and their faults", wholeNumber, 1)
  .option("--minutes <n>", "stop early after this long", wholeNumber, 30)
  .parse()
  .opts();

console.log(`${calls} calls, ${sessionsFor(calls)} sessions, ${TENANTS} tenants, seed ${seed}`);
const { counts, violations } = await runFaults({
  calls,
  seed,
  limitMs: minutes * 60_000,
  kills: Math.ceil(calls / CALLS_PER_KILL),
  progress: (done) => console.error(`killing the runtime at call ${done}`),
});

const row = (name: string, count: number): void => console.log(`  ${name.padEnd(44)}${`${count}`.padStart(8)}`);
for (const [heading, rows] of Object.entries(counts)) {
  console.log(`\n${heading}`);
  for (const name of Object.keys(rows).sort()) row(name, rows[name]);
}
console.log("\nviolations");
for (const [check, found] of Object.entries(violations)) {
  row(check, found.length);
  for (const example of found.slice(0, EXAMPLES)) console.log(`    ${JSON.stringify(example)}`);
  if (found.length > 0) process.exitCode = 1;
}
if (counts.examined.calls < calls) {
  console.error(`\nStopped after ${counts.examined.calls} of ${calls} calls. Raise --minutes, or lower --calls.`);
  process.exitCode = 1;
}

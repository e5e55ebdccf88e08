export const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs each contender once a round, so that all meet the same noise, and gives the median of each. */
export async function race<Name extends string>(
  rounds: number,
  contenders: Record<Name, (round: number) => Promise<number>>,
  warmUpRounds = rounds,
): Promise<Record<Name, number>> {
  const names = Object.keys(contenders) as Name[];
  const times = new Map(names.map((name): [Name, number[]] => [name, []]));
  for (let round = 0; round < warmUpRounds + rounds; round++) {
    for (const name of names) {
      const time = await contenders[name](round);
      if (round >= warmUpRounds) times.get(name)?.push(time);
    }
  }
  return Object.fromEntries(names.map((name) => [name, median(times.get(name) ?? [])])) as Record<Name, number>;
}

export type Target = { atMost: number } | { atLeast: number };

export function report(what: string, figure: number, unit: string, detail: string, target?: Target): void {
  const met = target && ("atMost" in target ? figure <= target.atMost : figure >= target.atLeast);
  const bound = target && ("atMost" in target ? `at most ${target.atMost}` : `at least ${target.atLeast}`);
  const verdict = target ? `${met ? "meets" : "MISSES"} ${bound}` : "";
  console.log(`  ${what.padEnd(50)}${`${figure.toFixed(2)}${unit}`.padStart(11)}  ${verdict.padEnd(20)}${detail}`);
}

export const ms = (value: number): string => `${value.toFixed(2)} ms`;

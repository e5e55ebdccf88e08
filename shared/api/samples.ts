import type { Samples } from "./reviews.ts";

/** Every page of the reviewers' marks as one. */
export async function allSamples(get: (path: string) => Promise<Samples>): Promise<Samples> {
  const pages = [await get("/samples")];
  for (let { next } = pages[0]; next !== undefined; next = pages[pages.length - 1].next)
    pages.push(await get(`/samples?before=${next}`));
  return { samples: pages.flatMap(({ samples }) => samples) };
}

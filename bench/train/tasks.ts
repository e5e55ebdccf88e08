import { RECIPES, UNSPACED } from "./recipes.ts";
import type { Task } from "./sample.ts";

/** Every network, by the name of its file. */
export const TASKS: Record<string, Task> = Object.fromEntries([
  ...Object.keys(RECIPES).map((language) => [`${language}-names`, { type: "person", language }]),
  ["addresses", { type: "address" }],
  ...Object.keys(UNSPACED).map((language) => [`${language}-addresses`, { type: "address", language }]),
]);

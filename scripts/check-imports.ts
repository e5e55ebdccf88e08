import { readdirSync, readFileSync } from "node:fs";
import { sep } from "node:path";
import { importProblems, PARTS } from "./import-order.ts";

const files = Object.keys(PARTS).flatMap((part) =>
  readdirSync(part, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => `${part}/${name.replaceAll(sep, "/")}`),
);
const problems = files.flatMap((file) => importProblems(file, readFileSync(file, "utf8")));
console.log(problems.join("\n") || `The imports of ${files.length} files keep the order.`);
process.exitCode = problems.length > 0 ? 1 : 0;

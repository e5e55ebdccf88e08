// Gathers real code and tool output on Debian. Usage: npm run code:gather -- CORPUS_DIR [PART...]
import { isUtf8 } from "node:buffer";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { fetchPackages, rootsOf } from "./packages.ts";
import { type Project, projects } from "./projects.ts";
import { TOOL_RUNS } from "./tool-runs.ts";

const PROJECT_CHARS = 240_000;
/** About what an agent reads at once. */
const PIECE_CHARS = 16_000;

const hashOf = (text: string): number => createHash("sha256").update(text).digest().readUInt32BE();

/** Cuts at line ends, so that most pieces begin and end in the middle of something. */
function pieces(text: string): string[] {
  const cut: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf("\n", start + PIECE_CHARS) + 1 || text.length;
    cut.push(text.slice(start, Math.min(end, start + 2 * PIECE_CHARS)));
    start = end;
  }
  return cut;
}

/** One piece of each file, in an order that its name alone decides, then a second of each, until there is enough. */
function sample({ folder, files }: Project): string[] {
  const byFile = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => files.test(name) && statSync(`${folder}/${name}`, { throwIfNoEntry: false })?.isFile())
    .sort((a, b) => hashOf(a) - hashOf(b))
    .slice(0, 400)
    .map((name) => readFileSync(`${folder}/${name}`))
    .filter((bytes) => isUtf8(bytes) && !bytes.includes(0))
    .map((bytes) => pieces(bytes.toString()).sort((a, b) => hashOf(a) - hashOf(b)));
  const rounds = Math.max(0, ...byFile.map((each) => each.length));
  const all = Array.from({ length: rounds }, (_, round) => byFile.flatMap((each) => each[round] ?? [])).flat();
  let chars = 0;
  return all.filter((piece) => {
    chars += piece.length;
    return chars <= PROJECT_CHARS;
  });
}

if (process.argv[2] === undefined) throw new Error("Name a folder: npm run code:gather -- CORPUS_DIR");
const corpus = resolve(process.argv[2]);
const work = `${corpus}/packages`;
const isWanted = (part: string): boolean => process.argv.length === 3 || process.argv.slice(3).includes(part);

function write(part: string, kind: string, name: string, texts: string[]): void {
  mkdirSync(`${corpus}/${part}`, { recursive: true });
  const rows = texts.map((text) => `${JSON.stringify({ text })}\n`);
  writeFileSync(`${corpus}/${part}/${kind}.${name}.jsonl`, rows.join(""));
  console.log(part, kind, name, texts.join("").length);
}

fetchPackages(work);
for (const project of projects(rootsOf(work)).filter(({ part }) => isWanted(part))) {
  // Some are read where the system keeps them, and not every machine has those installed.
  if (existsSync(project.folder)) write(project.part, project.kind, project.name, sample(project));
  else console.warn(`Left out, since it is not installed: ${project.folder}`);
}
for (const [part, runs] of Object.entries(TOOL_RUNS)) {
  if (!isWanted(part)) continue;
  for (const [name, command] of Object.entries(runs)) {
    const env = { ...process.env, WEIR: process.cwd() };
    const { stdout } = spawnSync("bash", ["-c", `{ ${command}; } 2>&1`], {
      cwd: work,
      env,
      encoding: "utf8",
      maxBuffer: 2 ** 26,
    });
    write(part, "output", name, pieces(stdout.slice(0, PROJECT_CHARS)));
  }
}

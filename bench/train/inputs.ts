import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { type Row, readLines } from "../labelled.ts";

const CHECKSUMS = new URL("inputs.sha256", import.meta.url);

/** The folders that training reads. Every file must have the checksum that the committed model was made from. */
export class Inputs {
  /** Whether a part of the labelled text is left out, for reading errors. */
  readonly holdsOut: boolean;
  readonly #folders: Record<string, string>;
  readonly #accepts: boolean;
  readonly #checksums: Map<string, string>;

  /** With `accepts`, new checksums are recorded instead. */
  constructor(data: string, code: string, { accepts = false, holdsOut = false }) {
    this.holdsOut = holdsOut;
    this.#folders = { data, code };
    this.#accepts = accepts;
    const lines = readLines(CHECKSUMS.pathname).map((line) => line.split("  "));
    this.#checksums = new Map(lines.map(([checksum, name]) => [name, checksum]));
  }

  pathOf(name: string): string {
    return name.replace(/^\w+/, (folder) => this.#folders[folder]);
  }

  /** The lines of a file, or of several that share the checksum called `name`. */
  lines(name: string, paths = [this.pathOf(name)]): string[] {
    const content = Buffer.concat(paths.map((path) => readFileSync(path)));
    const checksum = createHash("sha256").update(content).digest("hex");
    if (checksum !== this.#checksums.get(name)) {
      if (!this.#accepts) throw new Error(`${name} is not what the model was made from. To use it, add --accept.`);
      const all = [...this.#checksums.set(name, checksum)].sort(([one], [other]) => (one < other ? -1 : 1));
      writeFileSync(CHECKSUMS, all.map(([file, sum]) => `${sum}  ${file}\n`).join(""));
    }
    return content.toString().split(/\r?\n/).filter(Boolean);
  }

  /** Rows of `train/` or `traffic/`, by a name such as `train/wikigold`. */
  rows<Content = Row>(name: string): Content[] {
    return this.lines(`data/${name}.jsonl`).map((line) => ({ spans: [], ...JSON.parse(line) }));
  }

  table(file: string, separator = "\t"): string[][] {
    return this.lines(`data/lists/${file}`).map((line) => line.split(separator));
  }
}

import { type ChainEnds, type ChainProblem, ChainWalk, type Link } from "./chain.ts";
import { chainEndsSchema } from "./chain-schema.ts";
import { SHARD_COUNT } from "./entry.ts";

/** An export is, for each shard, this line and then one for each of its records. */
export const endsLine = (ends: ChainEnds): string => `${JSON.stringify({ ends })}\n`;

export const entryLine = (shard: number, { seq, hash }: Link, recordJson: string): string =>
  `{"shard":${shard},"seq":${seq},"hash":${JSON.stringify(hash)},"record":${recordJson}}\n`;

interface ExportCheck {
  records: number;
  problems: ChainProblem[];
  /** Numbered from 1. */
  unreadableLines: number[];
  /** Only the Worker has the key to their signatures: send them to its verify route. */
  ends: ChainEnds[];
}

const MAX_UNREADABLE_LINES = 100;

/** Follows the chains of an export, a line at a time. It is sound if it has no problem and no unreadable line. */
export async function checkExport(lines: AsyncIterable<string> | Iterable<string>): Promise<ExportCheck> {
  const chains = new Map<number, { ends: ChainEnds; walk: ChainWalk }>();
  const unreadableLines: number[] = [];

  function read(line: string): boolean {
    const { ends: header, shard, seq, hash, record } = JSON.parse(line);
    if (header) {
      const ends = chainEndsSchema.parse(header);
      if (chains.has(ends.shard)) return false;
      chains.set(ends.shard, { ends, walk: new ChainWalk(ends.shard, ends.start) });
      return true;
    }
    const walk = Number.isInteger(seq) ? chains.get(shard)?.walk : undefined;
    walk?.step({ seq, hash }, JSON.stringify(record));
    return walk !== undefined;
  }

  let number = 0;
  for await (const line of lines) {
    number++;
    try {
      // Trimming also takes off a byte-order mark.
      if (line.trim() === "" || read(line.trim())) continue;
    } catch {
      // It is listed below.
    }
    if (unreadableLines.length < MAX_UNREADABLE_LINES) unreadableLines.push(number);
  }

  const check: ExportCheck = { records: 0, problems: [], unreadableLines, ends: [] };
  for (const shard of new Set([...Array(SHARD_COUNT).keys(), ...chains.keys()])) {
    const chain = chains.get(shard);
    if (!chain) {
      check.problems.push({ shard, seq: 0, kind: "cut", message: "The whole shard is missing." });
      continue;
    }
    chain.walk.finish(chain.ends);
    check.records += chain.walk.records;
    check.problems.push(...chain.walk.problems);
    check.ends.push(chain.ends);
  }
  return check;
}

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../shared/base/refusal.ts";
import type { Detector, Finding } from "../../shared/detect/types.ts";
import { reasonOf } from "../../shared/documents/causes.ts";
import type { DocumentText, PlainText } from "../../shared/documents/types.ts";
import { scanFile } from "../../shared/read/scan-text.ts";
import { asFailure, Failure } from "../failure.ts";
import { nameOf, STDIN } from "../input.ts";
import { colors, counted, printable, progress, report, warn } from "../output.ts";
import { contentOf, whyUnread } from "./content.ts";

const SKIPPED_FOLDERS = new Set([".git", "node_modules"]);
const MAX_SHOWN_CHARS = 80;

export interface Showing {
  explain?: boolean;
  showSecrets?: boolean;
}

interface Located extends Finding {
  file: string;
  /** The page, sheet or other part of a document. The line and column are those of its text as Weir reads it. */
  part?: string;
  line: number;
  column: number;
  value?: string;
}

function* filesUnder(folder: string): Generator<string> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isFile()) yield join(folder, entry.name);
    else if (entry.isDirectory() && !SKIPPED_FOLDERS.has(entry.name)) yield* filesUnder(join(folder, entry.name));
  }
}

function locate(
  file: string,
  { kind, text }: PlainText | DocumentText,
  findings: Finding[],
  { showSecrets }: Showing,
): Located[] {
  // All that is found in one piece of base64 has the same span, so an email's text may hold a key.
  const secretStarts = new Set(findings.filter(({ type }) => type === "secret").map(({ start }) => start));
  const lineEnds = text.matchAll(/\r\n?|\n/g);
  let next = lineEnds.next().value;
  let [line, lineStart] = [1, 0];
  let part: string | undefined;
  return findings.map((finding) => {
    for (; next && next.index < finding.start; next = lineEnds.next().value) {
      if (kind === "document" && text.startsWith("## ", lineStart)) part = text.slice(lineStart + 3, next.index);
      [line, lineStart] = [line + 1, next.index + next[0].length];
    }
    const isShown =
      showSecrets || !(secretStarts.has(finding.start) || finding.cues?.some((cue) => cue.startsWith("encoding")));
    const value = isShown ? text.slice(finding.start, finding.end) : undefined;
    return { file, part, line, column: finding.start - lineStart + 1, ...finding, value };
  });
}

function describe(finding: Located, { explain }: Showing): string {
  const { file, part, line, column, type, rule, value, confidence, checksum, cues = [] } = finding;
  const place = `${file === STDIN ? "" : `${printable(file)}:`}${line}:${column}${part ? ` (${printable(part)})` : ""}`;
  const cut = value && value.length > MAX_SHOWN_CHARS ? `${value.slice(0, MAX_SHOWN_CHARS)}…` : value;
  const shown = cut === undefined ? colors.dim(`(${rule}, not shown)`) : printable(cut);
  const head = `${colors.dim(place)}  ${colors.bold(type)}  ${shown}${finding.public ? colors.dim("  (public figure)") : ""}`;
  const reasons = [`rule ${rule}`, `confidence ${confidence.toFixed(2)}`, checksum ? `checksum ${checksum}` : [], cues];
  return explain ? `${head}\n    ${printable(reasons.flat().join(", "))}` : head;
}

export interface Outcome {
  findings: number;
  /** Files, or parts of them, that may hold text and were not read. Pictures and programs are not among them. */
  unread: number;
}

/** A file that was named must be readable. One that is only met in a folder is skipped with a warning. */
export async function scanFiles(detector: Detector, paths: string[], showing: Showing): Promise<Outcome> {
  const files = paths.flatMap((path) =>
    path !== STDIN && statSync(path).isDirectory() ? [...filesUnder(path)] : path,
  );
  const found: Located[][] = [];
  const skipped: string[] = [];
  let unread = 0;
  for (const [index, file] of files.entries()) {
    if (file !== STDIN) progress(`Scanning ${index + 1} of ${files.length}: ${file}`);
    let isMedia = false;
    try {
      const content = await contentOf(file);
      if (content.kind === "unreadable") {
        isMedia = content.cause === "media";
        throw new Failure("usage", whyUnread(file, content.cause));
      }
      found.push(locate(file, content, scanFile(detector, content), showing));
      for (const cause of new Set(content.kind === "document" ? content.withheld : [])) {
        warn(`A part of ${nameOf(file)} was not read, because ${reasonOf(cause)}.`);
        // A page with no text is as likely to be blank.
        if (cause !== "media" && cause !== "scanned") unread++;
      }
    } catch (error) {
      const failure =
        error instanceof Refusal
          ? new Failure("usage", `${nameOf(file)}: ${error.message}`).because(error)
          : asFailure(error);
      if (!failure || paths.includes(file)) throw failure ?? error;
      warn(`Skipped: ${failure.message}`);
      skipped.push(file);
      if (!isMedia) unread++;
    }
  }
  const findings = found.flat();
  const count = findings.filter((finding) => !finding.public).length;
  report({ files: found.length, skipped, findings }, [
    ...findings.map((finding) => describe(finding, showing)),
    `${counted(count, "finding")} in ${files[0] === STDIN ? nameOf(STDIN) : counted(found.length, "file")}.`,
  ]);
  return { findings: count, unread };
}

import { once } from "node:events";
import type { Detector, Finding } from "../../shared/detect/types.ts";
import { scanText } from "../../shared/read/scan-text.ts";
import { readRows } from "../input.ts";

const spanOf = ({ start, end, type, public: isPublic }: Finding): object => ({ start, end, type, public: isPublic });

/** Answers each `{"text"}` row as it arrives, so that a program can keep the command open and ask again. */
export async function scanRows(detector: Detector, path: string, explain = false): Promise<number> {
  let count = 0;
  for await (const { value, failure } of readRows(path)) {
    if (typeof value.text !== "string") throw failure('it has no text. Write each row like {"text": "…"}.');
    const findings = scanText(detector, value.text);
    count += findings.filter((finding) => !finding.public).length;
    const row = `${JSON.stringify({ spans: explain ? findings : findings.map(spanOf) })}\n`;
    if (!process.stdout.write(row)) await once(process.stdout, "drain");
  }
  return count;
}

import { applyEdits, byStart, type Edit } from "../base/text.ts";
import { redactionOf } from "../decide/placeholders/placeholder.ts";
import { compileSecrets } from "../detect/exact-values.ts";
import type { Detector } from "../detect/types.ts";
import type { LiteralSet } from "../patterns/literal-set.ts";
import type { Document } from "../read/document.ts";
import type { SegmentEdit } from "../read/types.ts";

const REDACTION = redactionOf("credential");

/** A document with the tenant's credentials taken out of its decoded texts, and no other change. */
export function withEchoesRedacted(document: Document, detector: Detector): string {
  const rewrites = document.passages.map((passage) => {
    const edits = passage
      .scan(detector)
      .flatMap(({ findings }, segment) =>
        findings
          .filter(({ rule }) => rule === "credential")
          .map(({ start, end }): SegmentEdit => [segment, start, end, REDACTION]),
      );
    return JSON.stringify([passage.rules, edits]);
  });
  return document.write(rewrites);
}

/**
 * The last look at whatever a tool sent. It needs no session, and also covers what no decision does: cursors, ids,
 * media, and a credential inside a larger value that the policy allows.
 */
export class EchoGuard {
  readonly #literals: LiteralSet | undefined;

  constructor(credentials: readonly string[]) {
    this.#literals = compileSecrets(credentials)[0]?.literals;
  }

  redact(text: string): string {
    const edits: Edit[] = [];
    for (const { start, end } of this.#literals?.find(text).sort(byStart) ?? []) {
      const last = edits.at(-1);
      if (last && start < last.end) last.end = Math.max(last.end, end);
      else edits.push({ start, end, text: REDACTION });
    }
    return edits.length === 0 ? text : applyEdits(text, edits);
  }
}

import { detach } from "../base/text.ts";
import { askedIn, CLOSING_CHARS } from "../detect/answers/questions.ts";
import { goesOn, headerAtTop } from "../detect/records/pages.ts";
import { queriesIn } from "../detect/records/queries.ts";
import type { AskedKind, Column, Earlier } from "../detect/types.ts";
import type { PayloadRules } from "../policy/tools/payload-rules.ts";
import type { ReadPassage } from "./passage.ts";
import { answering } from "./selected.ts";
import type { Origin } from "./types.ts";

const NOTHING: Earlier = {};

function leftBy(passage: ReadPassage, workOut: () => Earlier): Earlier {
  if (passage.notes.leaves) return passage.notes.leaves;
  const leaves = workOut();
  passage.keeper?.keepLeaves(leaves);
  return leaves;
}

/** A turn may be many passages, since a client may keep each piece of a stream as one. */
function questionIn(turn: readonly ReadPassage[]): Earlier {
  let closing = "";
  for (let index = turn.length - 1; index >= 0 && closing.length < CLOSING_CHARS; index--)
    closing = turn[index].prose.join("\n").slice(-CLOSING_CHARS) + closing;
  const asked = askedIn(closing);
  return asked.length > 0 ? { asked } : NOTHING;
}

/** A page that goes on with a table hands its header on to the next. */
function tableAfter({ prose, earlier }: ReadPassage): Earlier {
  const header = earlier?.header;
  if (header && prose.some((text) => goesOn(text, header))) return { header };
  const own = prose.map(headerAtTop).findLast(Boolean);
  return own ? { header: detach(own) } : NOTHING;
}

/** Follows a conversation, for what its passages say about later ones. None depends on a later one, so history stays as it was. */
export class Conversation {
  /** The assistant's passages since anyone else's. */
  #turn: ReadPassage[] = [];
  #question: Earlier;
  /** Those of the assistant's last turn. */
  #queries: Column[][] = [];
  /** That turn's sources, and each tool's rules as the queries in it bear on them. */
  #calls: string[] = [];
  readonly #rules = new Map<string | undefined, PayloadRules | undefined>();
  /** Each tool's last result, which is looked at only if another follows. */
  readonly #results = new Map<string | undefined, ReadPassage>();

  constructor(asked?: readonly AskedKind[]) {
    this.#question = asked ? { asked } : NOTHING;
  }

  /** What bears on the next passage. */
  before(origin: Origin, tool: string | undefined): Earlier | undefined {
    if (origin !== "user" && origin !== "tool") return undefined;
    const turn = this.#turn;
    if (turn.length > 0) {
      this.#turn = [];
      this.#calls = origin === "tool" ? turn.map(({ source }) => source) : [];
      this.#queries = queriesIn(this.#calls);
      this.#rules.clear();
      if (origin === "tool") this.#question = NOTHING;
      else this.#question = turn.length > 1 ? questionIn(turn) : leftBy(turn[0], () => questionIn(turn));
    }
    const earlier = origin === "user" ? this.#question : this.#tableOf(tool);
    if (origin === "tool" && this.#queries.length > 0) return { ...earlier, queries: this.#queries };
    return earlier === NOTHING ? undefined : earlier;
  }

  /** The rules for a result of this tool, once `before` has been asked about it. */
  resultRules(tool: string | undefined, stated: () => PayloadRules | undefined): PayloadRules | undefined {
    if (!this.#rules.has(tool)) this.#rules.set(tool, answering(stated(), this.#calls));
    return this.#rules.get(tool);
  }

  add(passage: ReadPassage): void {
    if (passage.origin === "assistant") this.#turn.push(passage);
    else if (passage.origin === "tool") this.#results.set(passage.tool, passage);
  }

  #tableOf(tool: string | undefined): Earlier {
    const last = this.#results.get(tool);
    return last ? leftBy(last, () => tableAfter(last)) : NOTHING;
  }
}

import { lastAtOrBefore } from "../base/sorted.ts";

/** No line that opens or closes a block is longer. */
const MAX_LINE_CHARS = 200;
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})(.*)$/s;
const PATH = /^(?:[\w./-]*[\w-]\/[\w.-]+|[\w.-]*\.[a-z][\w-]*|[A-Z][a-z]+file)\s*$/;
const PATCH = /^(?:<{5,9} SEARCH|\+\+\+ \S|\*\*\* Begin Patch)/;

const TAG = /^\s*<([a-z][\w-]*)>\s*$/;

/**
 * An `edit` says which file it is for, in one of the forms that agents without tools write to disk. `tagged` text stands
 * between lines like `<write_to_file>`, which hold calls in some agents, and summaries in others.
 */
export type Block = "code" | "edit" | "tagged" | undefined;

/** A block that is an edit, after its opening line. A patch has no `name`, and a block that is still open no `end`. */
export interface EditedFile {
  name: string;
  start: number;
  end?: number;
}

function closes(line: string, opener: string): boolean {
  const [, fence, rest] = FENCE.exec(line) ?? [];
  return fence ? fence.startsWith(opener) && rest.trim() === "" : line.includes(`</${opener}>`);
}

/** Reads Markdown, however it is cut, and knows which of it lies in a block. */
export class CodeBlocks {
  /** The text is `blocks[n]` from `starts[n]` on. */
  readonly #starts = [0];
  readonly #blocks: Block[] = [undefined];
  readonly #files: (EditedFile | undefined)[] = [undefined];
  #content: EditedFile = { name: "", start: 0 };
  /** The fence or the name of the tag. */
  #opener: string | undefined;
  #above = "";
  #line = "";
  #length = 0;

  read(piece: string): void {
    for (let at = 0; at < piece.length; ) {
      const next = piece.indexOf("\n", at) + 1;
      const end = next || piece.length;
      if (this.#line.length < MAX_LINE_CHARS) this.#line += piece.slice(at, Math.min(end, at + MAX_LINE_CHARS));
      this.#length += end - at;
      if (next) this.#endLine();
      at = end;
    }
  }

  at(offset: number): Block {
    return this.#blocks[lastAtOrBefore(this.#starts, offset)];
  }

  fileAt(offset: number): EditedFile | undefined {
    return this.#files[lastAtOrBefore(this.#starts, offset)];
  }

  #enter(block: Block): void {
    this.#starts.push(this.#length);
    this.#blocks.push(block);
    this.#files.push(block === "edit" ? this.#content : undefined);
  }

  #endLine(): void {
    const line = this.#line.length < MAX_LINE_CHARS ? this.#line : "";
    if (!this.#opener) this.#open(line);
    else if (closes(line, this.#opener)) {
      this.#opener = undefined;
      this.#content.end = this.#length;
      this.#enter(undefined);
    } else if (PATCH.test(line)) this.#enter("edit");
    [this.#above, this.#line] = [line, ""];
  }

  #open(line: string): void {
    const fence = FENCE.exec(line)?.[1];
    this.#opener = fence ?? TAG.exec(line)?.[1];
    if (!this.#opener) return;
    const name = PATH.test(this.#above) ? this.#above.trim() : "";
    this.#content = { name, start: this.#length };
    this.#enter(name ? "edit" : fence ? "code" : "tagged");
  }
}

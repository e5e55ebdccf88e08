import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { formatPath, type PolicyProblem, type Steps } from "./problem.ts";

export interface FileProblem {
  line: number;
  column: number;
  message: string;
}

export interface PolicyFile {
  /** The policy as written. It is of use only if there are no problems. */
  source: unknown;
  /** What keeps the text from being read. */
  problems: FileProblem[];
  /** Puts a problem with the policy at its place in the text. */
  locate(problem: PolicyProblem): FileProblem;
}

const ADVICE: Record<string, string> = {
  InvalidSymbol: 'This is not JSON: put names and texts in straight double quotes ("), and use only plain spaces',
  InvalidNumberFormat: "Write numbers like 12 or 0.5",
  PropertyNameExpected: "A name in double quotes should come here",
  ValueExpected: "A value should come here",
  ColonExpected: "A colon should come before this",
  CommaExpected: "A comma should come before this",
  CloseBraceExpected: "A } is missing",
  CloseBracketExpected: "A ] is missing",
  EndOfFileExpected: "The policy ended before this: check the braces above",
  UnexpectedEndOfComment: "This comment is not closed: add */",
  UnexpectedEndOfString: 'This text is not closed on its line: add "',
  InvalidEscapeCharacter: "Double each backslash in this text, as in \\\\d",
  InvalidCharacter: "This text holds a tab or another control character: write it as an escape, like \\t",
};

/** JSON lets the later of two equal names win in silence, which could undo a rule. */
function repeatedNames(node: Node, steps: Steps): { offset: number; steps: Steps }[] {
  const seen = new Set<string>();
  return (node.children ?? []).flatMap((child, index) => {
    if (node.type === "array") return repeatedNames(child, [...steps, index]);
    const [name, value] = child.children as Node[];
    if (seen.has(name.value)) return { offset: name.offset, steps: [...steps, name.value] };
    seen.add(name.value);
    return repeatedNames(value, [...steps, name.value]);
  });
}

/** Reads a policy as editors save it: a byte-order mark, any line ends, comments and trailing commas are fine. */
export function readPolicyFile(saved: string): PolicyFile {
  try {
    return read(saved.replace(/^\uFEFF/, ""));
  } catch (error) {
    // The parser is recursive, and has no limit of its own.
    if (!(error instanceof RangeError)) throw error;
    return { ...read("{}"), problems: [{ line: 1, column: 1, message: "This is nested too deeply to be a policy" }] };
  }
}

function read(text: string): PolicyFile {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });

  function problemAt(offset: number, message: string): FileProblem {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    return { line: lines.length, column: lines[lines.length - 1].length + 1, message };
  }

  function offsetOf(steps: Steps): number {
    const node = root && findNodeAtLocation(root, steps);
    if (!node) return steps.length > 0 ? offsetOf(steps.slice(0, -1)) : 0;
    return (node.parent?.type === "property" ? node.parent : node).offset;
  }

  const locate = ({ steps, path, message }: PolicyProblem): FileProblem =>
    problemAt(offsetOf(steps), `${path}: ${message}`);
  const unreadable = (offset: number, message: string): PolicyFile => ({
    source: undefined,
    problems: [problemAt(offset, message)],
    locate,
  });

  if (text.trim() === "") return unreadable(0, "The file is empty. The smallest policy is {}");
  // Errors after the first mostly follow from it.
  if (errors.length > 0 || !root) {
    return unreadable(errors[0].offset, ADVICE[printParseErrorCode(errors[0].error)] ?? ADVICE.InvalidSymbol);
  }
  if (root.type !== "object") return unreadable(root.offset, "A policy is one JSON object, between { and }");
  const problems = repeatedNames(root, []).map(({ offset, steps }) =>
    problemAt(offset, `${formatPath(steps)}: is written twice: merge the two`),
  );
  return { source: structuredClone(getNodeValue(root)), problems, locate };
}

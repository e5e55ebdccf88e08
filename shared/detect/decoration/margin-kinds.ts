/** What is known of a line once its margins are off. */
export interface Line {
  /** The start of what was left. */
  content: string;
  /** It is a table's header, and the line under it was a ruler. */
  isHeader?: boolean;
  /** Each margin that it had, by the name of its kind. */
  margins: Partial<Record<string, RegExpExecArray>>;
}

/**
 * Something that a tool prints before every line. Many look like data (`+44`, `123-45-6789`, an id column), so each
 * kind is judged by the line above. None may look past the first word after it: a stream could not wait for more.
 */
export interface MarginKind {
  name: string;
  /** The characters that it can start with. */
  first: RegExp;
  /** The group `words` is text of somebody's, like a path or an author, and is scanned by itself. */
  pattern: RegExp;
  /** The field that `words` would stand in. */
  field?: string;
  fits?(match: RegExpExecArray, rest: string, above: Line, line: Line): boolean;
}

const FILE_ENDING =
  "jsonl?|ya?ml|toml|ini|cfg|conf|config|properties|env|xml|html?|[ct]sv|sql|txt|log|md|rst|pem|crt|asc|out|" +
  "[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|sh|[ch]|[ch]pp|swift|tf|tfvars|har|http";
const STEP = String.raw`[\w.@~+-]{1,80}`;
const FILE = String.raw`/?(?:${STEP}/){0,12}?(?:[\w.-]{0,80}?\.(?:${FILE_ENDING})|\.env\.\w{1,20}|id_(?:rsa|dsa|ecdsa|ed25519))`;
const CLOCK = String.raw`\d\d:\d\d:\d\d(?:[.,]\d{1,9})?`;
const TIME = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T ])?${CLOCK}(?:Z| ?[+-]\d\d:?\d\d| UTC)?`;
export const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)";
const LEVEL = "(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL|LOG)";

/** What a monorepo's task runner puts after a package's name. Any other word there may be a label. */
export const TASK =
  "(?:dev|build|test|lint|start|serve|seed|migrate|deploy|e2e|db)(?:[:-](?:dev|prod|watch|unit|e2e|seed|migrate))?";

const isKeyLine = (content: string): boolean => /^(?:-----BEGIN|[\w+/=]{16,}\r?$)/.test(content);
const numberOf = (match: RegExpExecArray | undefined): number => Number(match?.groups?.number);
const follows = (match: RegExpExecArray, above: RegExpExecArray | undefined): boolean =>
  numberOf(match) === numberOf(above) + 1;
const COLUMN_GAP = /\S {2,}\S/;

/** `1|Ada` under `id|name` is a row. */
const isNoColumn = (name: string, separator: RegExp): MarginKind["fits"] => {
  return (_match, _rest, above) => above.margins[name] !== undefined || !separator.test(above.content);
};

export const startsHunk = (content: string): boolean =>
  (content[0] === "@" || content[0] === "*") && /^(?:@@|\*\*\* (?:Add|Update) File)/.test(content);

/** Within a hunk, the mark stands after the same margins in every line. */
function isHunkMark(_match: RegExpExecArray, _rest: string, above: Line, line: Line): boolean {
  if (!above.margins.hunk && !startsHunk(above.content)) return false;
  return (
    Object.keys(above.margins).find((name) => name === "hunk" || !line.margins[name]) === (above.margins.hunk && "hunk")
  );
}

/** Part of a diff with no header, where `+` may also start a phone number, and `-` an option or an item of a list. */
function isLoneDiffMark([mark]: RegExpExecArray, rest: string, above: Line, line: Line): boolean {
  if (line.margins.hunk || /^(?:[\d(][\d().-]*(?:\s|$)|\d{7}|----END)/.test(rest)) return false;
  if (above.margins.diff || rest.startsWith("-----BEGIN")) return true;
  return mark === "-" ? /^"?\w{2,}"?[,|]/.test(rest) : !isKeyLine(above.content) && !/^[\d(]|^[-=]{2}/.test(rest);
}

/** A number and spaces. With one space it could start an address, so it must count up, from 1 or from a line of code. */
function isSpacedNumber(match: RegExpExecArray, rest: string, above: Line): boolean {
  if (above.margins.gap) return rest[0] === " " || follows(match, above.margins.gap);
  if (above.isHeader) return false;
  if (/\S {2,}\S|^ {2,}\S/.test(above.content) || /^ *(?:\d{3,4}(?:\s|$)|[|│])/.test(rest)) return false;
  const startsCode = /^(?:[-#{[<"]|[a-z]+[_:=,(])/.test(rest) && (match[0][0] === " " || numberOf(match) === 1);
  return rest[0] === " " || startsCode || (/^ {3,}1 $/.test(match[0]) && !/^[A-Z][a-z]+(?:\s|$)/.test(rest));
}

function isGrepNumber(match: RegExpExecArray, rest: string, above: Line, line: Line): boolean {
  if (line.margins.file || follows(match, above.margins.grep)) return true;
  if (match[0].endsWith("-")) return /^(?:\s|-----|[\w+/]{40})/.test(rest);
  // Not a time, a MAC address or an IPv6 address.
  return !/^(?:[\da-f]{0,4}:|\d\d(?:\s|$))/i.test(rest);
}

export const COMMENT: MarginKind = {
  name: "comment",
  first: /[ \t/#;-]/,
  pattern: /^[ \t]{0,24}(?:\/\/[/!]?|#|;|(?<=[ \t])\*) |^-- (?! *-+(?:\s|$))/,
};

export const MARGIN_KINDS: readonly MarginKind[] = [
  { name: "hunk", first: /[-+ ]/, pattern: /^[-+ ]/, fits: isHunkMark },
  { name: "diff", first: /[-+]/, pattern: /^[-+]/, fits: isLoneDiffMark },
  { name: "padded", first: / /, pattern: /^ {1,8}\d{1,7}\t/ },
  { name: "grep", first: /[ \d]/, pattern: /^ {0,6}(?<number>\d{1,6})[:-]/, fits: isGrepNumber },
  { name: "tab", first: /\d/, pattern: /^\d{1,6}\t/, fits: isNoColumn("tab", /\t|^COPY /) },
  { name: "arrow", first: /[ \dL]/, pattern: /^ {0,8}(?:\d{1,7}→|L\d{1,7}: ?)/ },
  // redis-cli numbers the items of a reply.
  { name: "item", first: /[ \d]/, pattern: /^ {0,8}\d{1,6}\) (?=")/ },
  { name: "bar", first: /[ \d]/, pattern: /^ {0,8}\d{1,6} {0,3}[|│] ?/, fits: isNoColumn("bar", /[|│]/) },
  { name: "gap", first: /[ \d]/, pattern: /^ {0,8}(?<number>\d{1,6}) /, fits: isSpacedNumber },
  { name: "file", first: /[\w./~@]/, pattern: new RegExp(`^(?<words>${FILE})[:-]`) },
  {
    name: "file",
    first: /[\w./~@]/,
    pattern: new RegExp(
      `^(?<words>/?(?:${STEP}/){0,12}[A-Za-z.][\\w.-]{0,80}?)(?::(?=\\d{1,6}:|-----)|-(?=\\d{1,6}-))`,
    ),
    fits: (match, rest, above) =>
      /^(?:\d+:)?-----/.test(rest) ||
      match[0].includes("/") ||
      above.margins.file?.groups?.words === match.groups?.words,
  },
  {
    name: "blame",
    first: /[\^\da-f]/,
    pattern: new RegExp(
      String.raw`^\^?[\da-f]{7,40}(?:(?: \S{1,120})?[ \t]+\((?<words>[^()]{1,60}?)[ \t]+\d{4}-\d\d-\d\d(?: ${CLOCK} [+-]\d{4})?)?[ \t]+\d{1,7}\) ?`,
    ),
    field: "full_name",
  },
  {
    name: "service",
    first: /[a-z[]/,
    pattern: /^(?<words>[a-z][\w.-]{0,60}[-_.]\d{1,3}) {1,30}\| /,
    fits: isNoColumn("service", /\|/),
  },
  { name: "service", first: /[a-z[]/, pattern: /^\[(?<words>pod\/[\w./-]{1,120})\] / },
  // Turborepo and pnpm, concurrently, and Docker's builder.
  {
    name: "task",
    first: /[a-z@]/,
    pattern: new RegExp(
      String.raw`^(?<words>[\w@.-]{1,40}(?:(?:/[\w.-]{1,40}){0,3}:|(?:/[\w.-]{1,40}){1,3} ))${TASK}: `,
    ),
  },
  { name: "task", first: /\[/, pattern: /^\[(?:\d{1,2}|api|app|web|server|client|worker|dev|backend|frontend)\] / },
  { name: "task", first: /#/, pattern: /^#\d{1,3} \d{1,4}\.\d{1,3} / },
  {
    name: "syslog",
    first: /[JFMASOND]/,
    pattern: new RegExp(String.raw`^${MONTH} [ \d]\d ${CLOCK} (?<words>\S{1,64} [\w./-]{1,40})(?:\[\d{1,8}\])?: `),
  },
  {
    name: "time",
    first: /[\d[]/,
    pattern: new RegExp(String.raw`^(?:${TIME}|\[${TIME}\]) `),
    fits: (_match, _rest, above) =>
      above.margins.time !== undefined || !(COLUMN_GAP.test(above.content) || above.content.includes("|")),
  },
  {
    name: "level",
    first: /[A-W[]/,
    pattern: new RegExp(String.raw`^(?:(?:${LEVEL}:?|\[${LEVEL}\]) |${LEVEL}:(?<words>[\w.]{1,60}):)`),
  },
  {
    name: "logger",
    first: /[ []/,
    pattern: /^ ?\[(?<words>[\w./:-]{1,60})\]:? /,
    fits: (_match, _rest, _above, { margins }) => (margins.time ?? margins.level) !== undefined,
  },
  {
    name: "logger",
    first: /[-sa]/,
    pattern: new RegExp(
      String.raw`^(?:(?:- (?<words>[\w.]{1,60}) )?- ${LEVEL} - |std(?:out|err) [FP] |app\[[\w.]{1,30}\]: )`,
    ),
    fits: (_match, _rest, _above, { margins }) => margins.time !== undefined,
  },
  { name: "quote", first: /[<>]/, pattern: /^(?:> ?){1,6}(?<= )|^< / },
  COMMENT,
];

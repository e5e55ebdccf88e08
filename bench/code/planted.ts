// Plants people and secrets in real code, to measure what is still found there.
import { expandSample, type Sample } from "../../shared/detect/samples.ts";
import type { Random } from "../train/random.ts";

const leading = (leader: string, languages: string): [string, string][] =>
  languages.split(" ").map((language) => [language, leader]);

/** The languages that values are planted in. */
export const COMMENT_LEADERS: Record<string, string> = Object.fromEntries([
  ...leading("# ", "cmake perl python ruby shell tcl"),
  ...leading("// ", "c cpp go java javascript kotlin php rust scala typescript"),
  ...leading("-- ", "lua sql"),
]);

/** `#` stands for the language's comment leader. */
const CARRIERS: Record<string, string[]> = {
  "full name in a comment": [
    "# Workaround from «FULL», see the ticket.",
    "retries = 3  # «FULL» needs this for the audit",
    "# Reported by «FULL»",
    "# The export for «FULL» fails here.",
  ],
  "given name in a comment": [
    "# TODO: ask «GIVEN» about this",
    "# «GIVEN» wants this removed before the release.",
    "limit = 10  # agreed with «GIVEN»",
  ],
  "full name in a string": [
    'rows.add("«FULL»", 42)',
    'expected = "«FULL»"',
    'log("Sent the invoice to «FULL» today")',
    '{"«FULL»", 7},',
  ],
  "given name in a string": ['greet("«GIVEN»")', 'members = ["«GIVEN»", "x"]'],
  secret: [
    'db_password = "«{{A-Za-z0-9!#%^*<>()[]:16}}»"',
    "# the old token was «ghp_{{A-Za-z0-9:36}}»",
    'connect("postgres://app:«{{A-Za-z0-9:14}}»@db.corvid.example/shop")',
    'api_key = "«{{a-f0-9:32}}»"',
  ],
  "home folder": ['path = "/home/«HANDLE»/shop/data"'],
};

export interface Names {
  given: string[];
  family: string[];
}

/** One text for each kind of value, with a new line that holds it somewhere in the piece of code. */
export function plant(code: string, language: string, names: Names, random: Random): [kind: string, sample: Sample][] {
  const lines = code.split("\n");
  return Object.entries(CARRIERS).map(([kind, carriers]) => {
    const [given, family] = [random.pick(names.given), random.pick(names.family)];
    const line = random
      .pick(carriers)
      .replace("# ", COMMENT_LEADERS[language])
      .replace("FULL", `${given} ${family}`)
      .replace("GIVEN", given)
      .replace(
        "HANDLE",
        (given[0] + family)
          .toLowerCase()
          .normalize("NFD")
          .replace(/[^a-z]/g, ""),
      );
    const at = random.pick([...lines.keys()]);
    const before = `${lines.slice(0, at).join("\n")}\n${/^[ \t]*/.exec(lines[at])?.[0]}`;
    const { text, spans } = expandSample(line, before.length);
    const moved = spans.map(({ start, end }) => ({ start: start + before.length, end: end + before.length }));
    return [kind, { text: `${before}${text}\n${lines.slice(at).join("\n")}`, spans: moved }];
  });
}

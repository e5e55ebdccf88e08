import { keyKind } from "../context/keys.ts";
import { isLabel } from "../context/labels.ts";
import { byLine, unwrapped } from "./field.ts";

const STRING = String.raw`"[^"\\\n]{1,240}"|'[^'\\\n]{1,240}'`;
const WORD = String.raw`[^\s"'\x60,;)}\]-][^\s"'\x60,;)}\]]{0,240}`;

/** Each has the label in its first group, and the value in its second. */
const FORMS = [
  // --last-name Varga, also as two items of a YAML list
  String.raw`(?<![\w-])(--[a-z-]{2,40})(?: |["']?\r?\n *- )(${STRING}|${WORD})`,
  // curl's -F "last_name=de la Cruz"
  String.raw`(?<= -[A-Za-z] ["'])(\w{2,40})=([^"'=&;\n]{1,240})["']`,
  // setLastName("Varga"), last_name: Some("Varga")
  String.raw`\b((?:set|with|findBy)[A-Z_]\w{1,40}|\w{2,40}(?=: Some))(?:: Some)?\((${STRING})\)`,
  // expect(user.lastName).toBe("Varga")
  String.raw`\b(\w{2,40})\)\.to(?:Be|Equal)\((${STRING})\)`,
  // last_name == "Varga"
  String.raw`\b(\w{2,40}) [=!]==? (${STRING})`,
  // last_name LIKE 'Varga%'
  String.raw`\b(\w{2,40}) (?:I?LIKE|i?like) '%?([^'%\n]{1,240})%?'`,
  // Clojure's :last-name "Varga"
  String.raw`(?<![\w:]):([a-z-]{2,40}) (${STRING})`,
  // PHP's print_r and var_dump, which mark the members that are not public
  String.raw`\["?(\w{2,40})"?(?::protected|:"?[\w\\]{1,80}"?:private)?\](?: => |=>\r?\n *string\(\d+\) )(${STRING}|[^\r\n]{1,240})`,
  // The new value in Terraform's password = "…" -> "…"
  String.raw`\b(\w{2,40})"? {1,80}= (?:${STRING}) -> (${STRING})`,
  // {name: DB_PASSWORD, value: …}, and the same in a log
  String.raw`\b(?:name|key|field)(?:: |=)([\w.-]{2,40}),? value(?:: |=)(${STRING}|${WORD})`,
].map((form) => new RegExp(form, "g"));
/** `'Varga' AS last_name` */
const ALIASED = /'(?<![\w']')((?:[^'\n]|''){1,240})' (?:AS|as) (\w{2,40})/g;
/** Every line with one of the forms has this, and few others do. */
const SIGN =
  /--[a-z]| -[A-Za-z] ["']|(?:set|with|findBy)\w{2,40}\(["']|(?:Some|toBe|toEqual)\(["']|(?:[=!]=|LIKE|like|->|:[a-z-]{2,40}) ["']|\] ?=>| value[:=]|' (?:AS|as) /;
const NEXT_LINE_CHARS = 300;

/** Values that are handed to their labels, or compared with them: options, setters, conditions, and dumps of objects. */
export const readArguments = byLine((text, { start, end, clearEnds }, report) => {
  if (clearEnds.length === 0 || !SIGN.test(text.slice(start, end))) return end;
  const lines = text.slice(start, end + NEXT_LINE_CHARS);
  for (const form of FORMS) {
    form.lastIndex = 0;
    for (let match = form.exec(lines); match && start + match.index < end; match = form.exec(lines)) {
      const [whole, field, value] = match;
      if (!isLabel(field) || keyKind(field) === "name") continue;
      const at = start + match.index + whole.lastIndexOf(value);
      report(unwrapped(text, { start: at, end: at + value.length }), { field, loose: true });
    }
  }
  for (const { 1: value, 2: field, index } of lines.slice(0, end - start).matchAll(ALIASED)) {
    if (isLabel(field))
      report({ start: start + index + 1, end: start + index + 1 + value.length }, { field, loose: true });
  }
  return end;
});

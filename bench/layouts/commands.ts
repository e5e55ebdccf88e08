// Programs that read records as JSON and print them in a layout of their own.

const php = (code: string): string[] => ["php", "-r", `$rows = json_decode(stream_get_contents(STDIN), true); ${code}`];
const ruby = (code: string): string[] => ["ruby", "-Ku", "-rjson", "-e", `rows = JSON.parse(STDIN.read); ${code}`];
const python = (code: string): string[] => ["python3", "-c", `import json, sys\nrows = json.load(sys.stdin)\n${code}`];
const miller = (...options: string[]): string[] => ["mlr", "--ijson", ...options, "cat"];

export const COMMANDS: Record<string, string[]> = {
  "Miller's pprint": miller("--opprint"),
  "Miller's barred pprint": miller("--opprint", "--barred"),
  "Miller's right-aligned pprint": miller("--opprint", "--right"),
  "Miller's xtab": miller("--oxtab"),
  "Miller's dkvp": miller("--odkvp"),
  "PHP's var_export": php("var_export($rows);"),
  "PHP's serialize": php("echo serialize($rows);"),
  "PHP's var_dump of objects": php("foreach ($rows as $row) var_dump((object) $row);"),
  "Ruby's pp": ruby("pp rows.map { |row| row.transform_keys(&:to_sym) }"),
  "Ruby's YAML": ruby("require 'yaml'; puts rows.map { |row| row.transform_keys(&:to_sym) }.to_yaml"),
  "Perl's Data::Dumper": [
    "perl",
    "-MJSON::PP",
    "-MData::Dumper",
    "-0777",
    "-e",
    "print Dumper(JSON::PP->new->decode(<STDIN>))",
  ],
  "Ruby's OpenStruct": ruby("require 'ostruct'; rows.each { |row| p OpenStruct.new(row) }"),
  "PHP's print_r of an ArrayObject": php("print_r(new ArrayObject($rows));"),
  "Miller's USV": miller("--ousv"),
  "Miller's Markdown": miller("--omd"),
  "jq's stream": ["jq", "-c", "tostream"],
  "jq's @sh": ["jq", "-r", '.[] | to_entries[] | "\\(.key | gsub(" "; "_"))=\\(.value | @sh)"'],
  "Python's OrderedDict": python(
    "import collections, pprint\npprint.pprint([collections.OrderedDict(row) for row in rows])",
  ),
  "Python's plistlib": python("import plistlib\nprint(plistlib.dumps(rows).decode())"),
};

/** See held-out.ts. */
export const HELD_OUT_COMMANDS: Record<string, string[]> = {
  "Miller's headerless pairs": miller("--odkvp", "--ofs", ";", "--ops", ":"),
  "Miller's CSV with every cell quoted": miller("--ocsv", "--quote-all", "--ofs", "|"),
  "PHP's debug_zval_dump": php("debug_zval_dump($rows);"),
  "PHP's http_build_query": php("echo http_build_query(['people' => $rows]);"),
  "Ruby's pairs": ruby("rows.each { |row| p row.to_a }"),
  "jq's paths": ["jq", "-r", 'paths(scalars) as $p | "\\($p | join(".")) = \\(getpath($p))"'],
  "Python's dict_items": python("for row in rows: print(row.items())"),
  "Python's configparser": python(
    "import configparser\nc = configparser.RawConfigParser()\nc.read_dict(dict(enumerate(rows)))\nc.write(sys.stdout)",
  ),
};

/** A spelling under which a known value is recognised. */
export interface Alias {
  text: string;
  type: string;
  rule: string;
  /** Ordinary words are only names when written as the name was. */
  exactCase: boolean;
  /** It may be the start of a handle, like mia_li_3668. */
  startsHandle: boolean;
}

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const TITLES_AND_PARTICLES = words(`mr mrs ms mx miss dr prof professor doctor sir dame lord lady rev jr sr van von der
  den del della dos das bin ibn the and`);

const ORDINARY_WORDS = words(`will may mark bill grace hope joy faith rose rich max art pat sue rob jack frank guy ray
  dawn june april august summer autumn chase drew grant hunter lance miles page penny rod sandy skip sky victor wade
  bob carol chip cliff dean don earl gene hank iris ivy lily matt nick ruby amber crystal pearl angel christian cole
  dale glen heather holly hazel jade jean ken king lane major mason norm olive prince reed river robin rocky sage sol
  tab terry val ben eve ian can long young sun song white black brown green ping hang ban man pan fan dan ram dev
  ada ali ann ana sam tim tom min bin lin len test user admin`);

/** Default passwords. Elsewhere in a text they are the product or the word. */
const STOCK_PASSWORDS =
  words(`postgres postgresql mysql mariadb redis mongo mongodb rabbitmq elastic minio oracle docker
  admin root guest user test testing demo default example password secret changeme localhost`);

const MIN_LENGTH = 3;
const MIN_DIGITS = 5;
const MIN_HANDLE_LENGTH = 5;
const HAN = /^\p{Script=Han}+$/u;

/** A shorter value, like a level or a house number, would be found all over ordinary text. */
function isDistinct(value: string, type: string): boolean {
  if (type === "secret" && STOCK_PASSWORDS.has(value.toLowerCase())) return false;
  if (!/\p{L}/u.test(value)) return value.replace(/\D/g, "").length >= MIN_DIGITS;
  return value.length >= (type === "person" || HAN.test(value) ? 2 : MIN_LENGTH);
}

function nameAliases(name: string): Alias[] {
  const part = (text: string, exactCase: boolean, startsHandle: boolean): Alias[] =>
    text.length < (exactCase ? 2 : MIN_LENGTH)
      ? []
      : [{ text, type: "person", rule: "name-part", exactCase, startsHandle }];
  if (HAN.test(name)) return name.length === 3 || name.length === 4 ? part(name.slice(-2), true, false) : [];

  const parts = (name.match(/\p{L}[\p{L}\p{M}'’-]+/gu) ?? []).filter(
    (word) => !TITLES_AND_PARTICLES.has(word.toLowerCase()),
  );
  if (parts.length === 0 || parts.length > 6) return [];
  const capitalised = (word: string): string =>
    word[0].toUpperCase() + (word === word.toUpperCase() ? word.slice(1).toLowerCase() : word.slice(1));
  const [first, last] = [parts[0], parts[parts.length - 1]];
  const aliases = part(capitalised(first), ORDINARY_WORDS.has(first.toLowerCase()), true);
  if (parts.length === 1) return aliases;

  const joined = ["", "_", ".", "-"].flatMap((joint) => [first + joint + last, last + joint + first]);
  const handles = [...joined, first[0] + last].filter((text) => text.length >= MIN_HANDLE_LENGTH);
  return [
    ...aliases,
    ...part(capitalised(last), true, false),
    ...handles.map((text) => ({ text, type: "username", rule: "name-handle", exactCase: false, startsHandle: true })),
  ];
}

/** A value itself and, for a person, the first name, the surname and the handles that are built from them. */
export function aliasesOf(value: string, type: string, rule: string): Alias[] {
  if (!isDistinct(value, type)) return [];
  const oneWord = /^\p{L}+$/u.test(value);
  const exactCase = type === "secret" || (oneWord && (type === "person" || type === "field"));
  const itself = { text: value, type, rule, exactCase, startsHandle: false };
  return type === "person" && rule !== "name-part" ? [itself, ...nameAliases(value)] : [itself];
}

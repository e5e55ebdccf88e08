const CASES = ["gen", "dat", "acc", "ins", "loc", "voc"];

/** Which names a rule fits, the ending that it takes off, and what each of `CASES` puts there. The first to fit wins. */
type Declension = [ending: RegExp, endings: string];

const POLISH_IN_A: Declension[] = [
  [/(?<=[sc]k|dzk)a$/, "iej iej ą ą iej a"],
  [/ka$/, "ki ce kę ką ce ko"],
  [/ga$/, "gi dze gę gą dze go"],
  [/(?<=[sn])ia$/, "i i ię ią i iu"],
  [/(?<=[aeou])ja$/, "i i ję ją i ju"],
  [/(?<=[ijl])a$/, "i i ę ą i o"],
  [/ta$/, "ty cie tę tą cie to"],
  [/da$/, "dy dzie dę dą dzie do"],
  [/ra$/, "ry rze rę rą rze ro"],
  [/ła$/, "ły le łę łą le ło"],
  [/a$/, "y ie ę ą ie o"],
];
const POLISH_MALE: Declension[] = [
  [/(?<=i)$/, "ego emu ego m m -"],
  [/y$/, "ego emu ego ym ym y"],
  [/ek$/, "ka kowi ka kiem ku ku"],
  [/eł$/, "ła łowi ła łem le le"],
  [/(?<=p|d)er$/, "ra rowi ra rem rze rze"],
  [/(?<=[kg])$/, "a owi a iem u u"],
  [/(?<=[jlczhż])$/, "a owi a em u u"],
  [/(?<=r)$/, "a owi a em ze ze"],
  [/t$/, "ta towi ta tem cie cie"],
  [/ł$/, "ła łowi ła łem le le"],
  [/(?<=d)$/, "a owi a em zie zie"],
  [/(?<=[bfmnpsw])$/, "a owi a em ie ie"],
];
const RUSSIAN_IN_A: Declension[] = [
  [/ая$/, "ой ой ую ой ой ая"],
  [/(?<=и)я$/, "и и ю ей и я"],
  [/я$/, "и е ю ей е я"],
  [/(?<=[жшч])а$/, "и е у ей е а"],
  [/(?<=[кгх])а$/, "и е у ой е а"],
  [/а$/, "ы е у ой е а"],
];
const RUSSIAN_MALE: Declension[] = [
  [/(?<=[сц]к)ий$/, "ого ому ого им ом ий"],
  [/(?<=Пав)ел$/, "ла лу ла лом ле ел"],
  [/(?<=и)й$/, "я ю я ем и й"],
  [/[йь]$/, "я ю я ем е -"],
  [/(?<=[чшж])$/, "а у а ем е -"],
  [/(?<=[бвгдзклмнпрстф])$/, "а у а ом е -"],
];
const RUSSIAN_FAMILY: Declension[] = [
  [/(?<=[оеё]в|ин)а$/, "ой ой у ой ой а"],
  [/(?<=[оеё]в|ин)$/, "а у а ым е -"],
];

export interface NamePart {
  female: boolean;
  family: boolean;
}

/** A Polish or Russian name in a grammatical case: `Kowalska` and `dat` give `Kowalskiej`. Regular names only. */
export function decline(name: string, grammaticalCase: string | undefined, { female, family }: NamePart): string {
  const at = CASES.indexOf(grammaticalCase ?? "");
  if (at < 0) return name;
  const rules = /\p{Script=Cyrillic}/u.test(name)
    ? [...(family ? RUSSIAN_FAMILY : []), ...RUSSIAN_IN_A, ...(female ? [] : RUSSIAN_MALE)]
    : [...POLISH_IN_A, ...(female ? [] : POLISH_MALE)];
  const rule = rules.find(([ending]) => ending.test(name));
  const ending = rule?.[1].split(" ")[at];
  return !rule || ending === "-" ? name : name.replace(rule[0], ending ?? "");
}

export const isCase = (word: string): boolean => CASES.includes(word);

/** The form of a Polish or Russian surname that a woman bears. */
export const feminine = (surname: string): string =>
  surname
    .replace(/(?<=[sc]k|dzk)i$/, "a")
    .replace(/(?<=[сц]к)ий$/, "ая")
    .replace(/(?<=[оеё]в|ин)$/, "а");

/** Chooses between the two forms of a Korean particle: `민준(이/가)` gives `민준이`, and `지우(이/가)` gives `지우가`. */
export const agreeParticles = (text: string): string =>
  text.replace(
    /(.)([⟧⟫]?)\(([가-힣]*)\/([가-힣]*)\)/g,
    (_, last: string, mark: string, closed: string, open: string) => {
      const final = /[가-힣]/.test(last) ? (last.charCodeAt(0) - 0xac00) % 28 : 0;
      const RIEUL = 8;
      return last + mark + (final === 0 || (final === RIEUL && closed.startsWith("으")) ? open : closed);
    },
  );

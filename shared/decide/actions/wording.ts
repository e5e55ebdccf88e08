import type { Span } from "../../base/text.ts";

/** The words of coarser forms in one language. */
interface Wording {
  /** Frequent words that tell it from other languages in Latin letters. */
  signs?: string;
  /** What follows `1980` to make a decade. Without it the years are written as a range. */
  decade?: string;
  /** Any condition at all. */
  health: string;
  /** The classes of `conditionClass`, in its order. */
  classes: string;
  withheld: string;
}

const WORDINGS: Record<string, Wording> = {
  en: {
    signs: "my|have|has|had|the|and|with|is|was|of|she|he|for|born|diagnosed",
    decade: "s",
    health: "a health condition",
    classes:
      "a long-term illness|a mental health condition|a neurological condition|an infectious disease|a cardiovascular condition|a metabolic condition|a respiratory condition|a digestive condition|a musculoskeletal condition|an immune condition",
    withheld: " (details withheld for privacy)",
  },
  zh: {
    decade: "年代",
    health: "某种健康状况",
    classes:
      "慢性疾病|精神心理疾病|神经系统疾病|感染性疾病|心血管疾病|代谢性疾病|呼吸系统疾病|消化系统疾病|骨骼肌肉疾病|免疫系统疾病",
    withheld: "（详情因隐私未提供）",
  },
  ja: {
    decade: "年代",
    health: "健康上の問題",
    classes: "慢性疾患|精神疾患|神経疾患|感染症|循環器疾患|代謝疾患|呼吸器疾患|消化器疾患|筋骨格系疾患|免疫疾患",
    withheld: "（プライバシー保護のため詳細は省略）",
  },
  ko: {
    decade: "년대",
    health: "건강 문제",
    classes:
      "만성 질환|정신 질환|신경계 질환|감염병|심혈관 질환|대사 질환|호흡기 질환|소화기 질환|근골격계 질환|면역 질환",
    withheld: " (개인정보 보호를 위해 세부 내용 생략)",
  },
  ru: {
    health: "проблема со здоровьем",
    classes:
      "хроническое заболевание|психическое расстройство|неврологическое заболевание|инфекционное заболевание|сердечно-сосудистое заболевание|нарушение обмена веществ|заболевание дыхательных путей|заболевание органов пищеварения|заболевание опорно-двигательного аппарата|иммунное заболевание",
    withheld: " (подробности скрыты ради конфиденциальности)",
  },
  de: {
    signs: "ich|habe?|hat|meine?|und|ist|bin|seit|leidet?|wurde|mit|geboren|geburtsdatum",
    health: "ein Gesundheitsproblem",
    classes:
      "eine chronische Krankheit|eine psychische Erkrankung|eine neurologische Erkrankung|eine Infektionskrankheit|eine Herz-Kreislauf-Erkrankung|eine Stoffwechselerkrankung|eine Atemwegserkrankung|eine Verdauungserkrankung|eine Erkrankung des Bewegungsapparats|eine Immunerkrankung",
    withheld: " (Einzelheiten aus Datenschutzgründen ausgelassen)",
  },
  es: {
    signs: "tengo|tiene|soy|estoy|padezco|padece|sufro|sufre|mi|y|el|con|diagnosticaron|nací|nacimiento",
    health: "un problema de salud",
    classes:
      "una enfermedad crónica|un trastorno de salud mental|una enfermedad neurológica|una enfermedad infecciosa|una enfermedad cardiovascular|una enfermedad metabólica|una enfermedad respiratoria|una enfermedad digestiva|una enfermedad musculoesquelética|una enfermedad inmunitaria",
    withheld: " (detalles omitidos por privacidad)",
  },
  fr: {
    signs: "je|j|ai|suis|mon|et|est|le|du|une|souffre|depuis|atteinte?|née?|naissance",
    health: "un problème de santé",
    classes:
      "une maladie chronique|un trouble psychique|une maladie neurologique|une maladie infectieuse|une maladie cardiovasculaire|une maladie métabolique|une maladie respiratoire|une maladie digestive|une maladie musculosquelettique|une maladie immunitaire",
    withheld: " (détails omis par confidentialité)",
  },
  it: {
    signs: "ho|ha|sono|soffr[oe]|mi[oa]|di|il|è|hanno|nat[oa]|nascita",
    health: "un problema di salute",
    classes:
      "una malattia cronica|un disturbo psichico|una malattia neurologica|una malattia infettiva|una malattia cardiovascolare|una malattia metabolica|una malattia respiratoria|una malattia digestiva|una malattia muscoloscheletrica|una malattia immunitaria",
    withheld: " (dettagli omessi per riservatezza)",
  },
  pt: {
    signs: "eu|tenho|tem|sou|estou|sofr[oe]|meu|minha|com|em|é|nasci|nascimento",
    health: "um problema de saúde",
    classes:
      "uma doença de longa duração|um problema de saúde mental|uma doença neurológica|uma doença infecciosa|uma doença cardiovascular|uma doença metabólica|uma doença respiratória|uma doença digestiva|uma doença musculoesquelética|uma doença imunológica",
    withheld: " (detalhes omitidos por privacidade)",
  },
  nl: {
    signs: "ik|heb|heeft|mijn|ben|een|het|op|lijdt?|aan|geboren|geboortedatum",
    health: "een gezondheidsprobleem",
    classes:
      "een chronische ziekte|een psychische aandoening|een neurologische aandoening|een infectieziekte|een hart- of vaatziekte|een stofwisselingsziekte|een luchtwegaandoening|een spijsverteringsaandoening|een aandoening van het bewegingsapparaat|een immuunziekte",
    withheld: " (details weggelaten om privacyredenen)",
  },
  pl: {
    signs: "mam|jestem|choruj[ęe]|cierpię?|mój|moja|się|mnie|jest|urodzenia",
    health: "problem zdrowotny",
    classes:
      "choroba przewlekła|zaburzenie psychiczne|choroba neurologiczna|choroba zakaźna|choroba układu krążenia|choroba metaboliczna|choroba układu oddechowego|choroba układu pokarmowego|choroba układu ruchu|choroba immunologiczna",
    withheld: " (szczegóły pominięto ze względu na prywatność)",
  },
};

/** Kana comes before Han, which Japanese shares with Chinese. */
const SCRIPTS: [language: string, letters: RegExp][] = [
  ["ja", /[ぁ-ヺ]/],
  ["ko", /[가-힣]/],
  ["zh", /[\u4e00-\u9fff]/],
  ["ru", /[а-я]/i],
];

const byScript = (text: string): string | undefined => SCRIPTS.find(([, letters]) => letters.test(text))?.[0];

let signPatterns: [language: string, signs: RegExp][] | undefined;

function byWords(text: string): string | undefined {
  signPatterns ??= Object.entries(WORDINGS).flatMap(([language, { signs }]): [string, RegExp][] =>
    signs ? [[language, new RegExp(`(?<![\\wà-ž])(?:${signs})(?![\\wà-ž])`, "gi")]] : [],
  );
  const votes = signPatterns.map(([, signs]) => text.match(signs)?.length ?? 0);
  const most = Math.max(...votes);
  return most > 0 ? signPatterns[votes.indexOf(most)][0] : undefined;
}

const AROUND_CHARS = 80;

export const textAround = (text: string, { start, end }: Span): string =>
  text.slice(Math.max(0, start - AROUND_CHARS), end + AROUND_CHARS);

/** The wording for a value. `糖尿病` and `Diabetes` belong to several languages, so the text `around` it decides. */
export function wordingFor(value: string, around: string): Wording {
  const own = byScript(value);
  if (own === "zh" && byScript(around) === "ja") return WORDINGS.ja;
  return WORDINGS[own ?? byWords(around) ?? byScript(around) ?? "en"];
}

/** What a language's pack learns from, besides the text and the word lists that are named after it. */
export interface Recipe {
  /** Sets in `train/` whose labels can be trusted, and sets whose labels leave names out. */
  labelled: string[];
  partial?: string[];
  /** Labelled sets of everyday requests, where a false alarm costs as much as a miss. */
  requests?: string[];
  /** Sets in `traffic/`, whose labels are in text/verdicts.txt. */
  everyday?: string[];
  /** Languages whose labelled text is borrowed, for what names have in common. */
  kin?: string[];
  /** Words that a name can take the place of. */
  pronouns?: RegExp;
  /** Log odds added to every name. A miss is a leak, so it is as high as precision on held-out text allows. */
  lean: number;
  /** Replaces the usual `wholeness` of train.ts. A long foreign name is many characters, and each may be left out. */
  wholeness?: number;
}

const word = (words: string): RegExp => new RegExp(`(?<=^| )(?:${words})(?=[ .,!?]|$)`, "giu");

/** The first is assumed where nothing shows. The last stands for all languages that have no pack. */
export const SPACED: Record<string, Recipe> = {
  en: {
    labelled: ["btc-train", "btc-dev", "wnut17-train", "wnut17-dev", "wikigold", "tab144-train"],
    pronouns: word("he|she|him|them|they|someone|me|I(?= (?:was|had|will|can|just|said))"),
    lean: 2.75,
  },
  de: {
    labelled: ["germeval-de-train"],
    requests: ["massive-de-train"],
    partial: ["multiconer-de-train"],
    everyday: ["commonvoice-de"],
    kin: ["en", "pt"],
    pronouns: word("er|ihm|ihn"),
    lean: 1.75,
  },
  fr: {
    labelled: ["popcorn-fr-train"],
    partial: ["europeana-fr-train"],
    everyday: ["commonvoice-fr"],
    kin: ["pt", "en", "de"],
    pronouns: word("elle|il(?! y| faut)"),
    lean: 0.5,
  },
  es: {
    labelled: ["meddocan-es-train"],
    partial: ["multiconer-es-train"],
    everyday: ["commonvoice-es"],
    kin: ["pt", "en"],
    pronouns: word("él|ella|usted"),
    lean: 0.75,
  },
  pt: {
    labelled: ["uner-pt-bosque-train"],
    everyday: ["commonvoice-pt"],
    kin: ["es", "en"],
    pronouns: word("ele|ela"),
    lean: 1,
  },
  it: {
    labelled: [],
    everyday: ["commonvoice-it", "prose-it"],
    kin: ["pt", "en", "de", "fr"],
    pronouns: word("lui|lei"),
    lean: 0.5,
  },
  nl: {
    labelled: [],
    partial: ["multiconer-nl-train", "openboek-nl-train"],
    everyday: ["commonvoice-nl", "prose-nl"],
    kin: ["en", "de", "pt"],
    pronouns: word("hij|zij|hem"),
    lean: 0.5,
  },
  pl: {
    labelled: ["kpwr-pl-train"],
    everyday: ["commonvoice-pl"],
    kin: ["ru", "pt", "en"],
    pronouns: word("on|ona"),
    lean: 2.25,
  },
  ru: {
    labelled: ["factrueval-ru-train", "taiga-ru-train"],
    partial: ["multiconer-ru-train"],
    everyday: ["commonvoice-ru"],
    kin: ["pl"],
    pronouns: word("он|она"),
    lean: 1,
  },
  other: {
    labelled: ["wiki-tr-train", "idner-id-train", "uner-da-train", "uner-hr-train", "uner-sk-train"],
    everyday: ["commonvoice-tr", "commonvoice-id", "commonvoice-uk"],
    lean: 0,
  },
};

export const UNSPACED: Record<string, Recipe> = {
  zh: {
    labelled: [],
    partial: ["multiconer-zh-train"],
    everyday: ["commonvoice-zh"],
    pronouns: /(?<![其自])[他她](?!们)/g,
    lean: 1.625,
    wholeness: 0.5,
  },
  ja: {
    labelled: ["stockmark-ja-train", "kyoto-wiki-ja-train"],
    everyday: ["commonvoice-ja"],
    pronouns: /彼女|彼(?!ら)|私(?=[はがのにを])|あなた/g,
    lean: 0,
    wholeness: 0.75,
  },
  ko: {
    labelled: [],
    partial: ["multiconer-ko-train"],
    everyday: ["chatbot-ko", "prose-ko"],
    pronouns: /(?<=^| )(?:그녀|그|친구|엄마)(?=[는가의를와] |에게|한테|랑)/g,
    lean: 2.5,
    wholeness: 1,
  },
};

export const RECIPES = { ...SPACED, ...UNSPACED };

/** The set in `traffic/` that mixes languages. */
export const REQUESTS = "xsid";

/** What a language's pack learns from, besides the templates in text/languages and the word lists named after it. */
export interface Recipe {
  /** Sets in `train/` whose labels can be trusted, and sets whose labels leave names out. */
  labelled: string[];
  partial?: string[];
  /** Labelled sets of everyday requests, where a false alarm costs as much as a miss. */
  requests?: string[];
  /** Sets in `traffic/`, which have no labels. */
  unlabelled?: string[];
  /** Languages whose labelled text is borrowed, for what names have in common. */
  kin?: string[];
  /** Words that a name can take the place of. */
  pronouns?: RegExp;
  /** Log odds added to every name. A miss is a leak, so it is as high as precision on held-out text allows. */
  lean: number;
}

const word = (words: string): RegExp => new RegExp(`(?<=^| )(?:${words})(?=[ .,!?]|$)`, "giu");

/** The first is assumed where nothing shows. The last stands for all languages that have no pack. */
export const SPACED: Record<string, Recipe> = {
  en: {
    labelled: ["btc-train", "btc-dev", "wnut17-train", "wnut17-dev", "wikigold", "tab144-train"],
    pronouns: word("he|she|him|them|they|someone|me|I(?= (?:was|had|will|can|just|said))"),
    lean: 2.25,
  },
  de: {
    labelled: ["germeval-de-train"],
    requests: ["massive-de-train"],
    partial: ["multiconer-de-train"],
    unlabelled: ["commonvoice-de"],
    kin: ["en", "pt"],
    pronouns: word("er|ihm|ihn"),
    lean: 1.75,
  },
  fr: {
    labelled: ["popcorn-fr-train"],
    partial: ["europeana-fr-train"],
    unlabelled: ["commonvoice-fr"],
    kin: ["pt", "en", "de"],
    pronouns: word("elle|il(?! y| faut)"),
    lean: 0.5,
  },
  es: {
    labelled: ["meddocan-es-train"],
    partial: ["multiconer-es-train"],
    unlabelled: ["commonvoice-es"],
    kin: ["pt", "en"],
    pronouns: word("él|ella|usted"),
    lean: 1,
  },
  pt: {
    labelled: ["uner-pt-bosque-train"],
    unlabelled: ["commonvoice-pt"],
    kin: ["es", "en"],
    pronouns: word("ele|ela"),
    lean: 1,
  },
  it: {
    labelled: [],
    unlabelled: ["commonvoice-it", "prose-it"],
    kin: ["pt", "en", "de", "fr"],
    pronouns: word("lui|lei"),
    lean: 0.5,
  },
  nl: {
    labelled: [],
    partial: ["multiconer-nl-train", "openboek-nl-train"],
    unlabelled: ["commonvoice-nl", "prose-nl"],
    kin: ["en", "de", "pt"],
    pronouns: word("hij|zij|hem"),
    lean: 0.5,
  },
  pl: {
    labelled: ["kpwr-pl-train"],
    unlabelled: ["commonvoice-pl"],
    kin: ["ru", "pt", "en"],
    pronouns: word("on|ona"),
    lean: 1.5,
  },
  ru: {
    labelled: ["factrueval-ru-train", "taiga-ru-train"],
    partial: ["multiconer-ru-train"],
    unlabelled: ["commonvoice-ru"],
    kin: ["pl"],
    pronouns: word("он|она"),
    lean: 1.25,
  },
  other: {
    labelled: ["wiki-tr-train", "idner-id-train", "uner-da-train", "uner-hr-train", "uner-sk-train"],
    unlabelled: ["commonvoice-tr", "commonvoice-id", "commonvoice-uk"],
    lean: 0.5,
  },
};

export const UNSPACED: Record<string, Recipe> = {
  zh: {
    labelled: [],
    partial: ["multiconer-zh-train"],
    unlabelled: ["commonvoice-zh"],
    pronouns: /(?<![其自])[他她](?!们)/g,
    lean: 1,
  },
  ja: {
    labelled: ["stockmark-ja-train", "kyoto-wiki-ja-train"],
    unlabelled: ["commonvoice-ja"],
    pronouns: /彼女|彼(?!ら)|私(?=[はがのにを])|あなた/g,
    lean: 0.75,
  },
  ko: {
    labelled: [],
    partial: ["multiconer-ko-train"],
    unlabelled: ["chatbot-ko", "prose-ko"],
    pronouns: /(?<=^| )(?:그녀|그|친구|엄마)(?=[는가의를와] |에게|한테|랑)/g,
    lean: 1,
  },
};

export const RECIPES = { ...SPACED, ...UNSPACED };

import type { Span } from "../../base/text.ts";
import { simplify } from "../tagger/characters.ts";
import type { Place } from "../types.ts";

const CONTEXT_UNITS = 40;
const SENTENCE_UNITS = 100;
const SIGNATURE_UNITS = 160;

const PRIVATE_ROLES =
  "customer|client|patient|user|passenger|guest|employee|member|tenant|applicant|caller|contact|recipient|sender|holder|assignee|attendee|student|colleague|coworker|beneficiary|payee|buyer";
const PRIVATE_FIELD = new RegExp(
  `(?:${PRIVATE_ROLES})(?!.?agent)|name|owner|requester|reporter|(?:ed|ED)_?by$|account|profile|billing|shipping|^(?:to|from|cc)$|姓名|客户|患者|用户|[系件货]人`,
  "i",
);
const PRIVATE_BEFORE = new RegExp(
  String.raw`(?:\b(?:name(?:['’]s| is)?|i['’]?m|i am|this is|call me|named|called|(?:${PRIVATE_ROLES})s?(?: is)?|(?:my|our) (?:wife|husband|son|daughter|mother|father|brother|sister|friend|neighbou?r|boss|manager|doctor|landlord)(?: is)?|mrs?|ms|miss|dear|hi|hello|hey|thanks|thank you|regards|sincerely|invite|e-?mail|call|text|pay|refund|remind|assign(?:ed)? to|(?:bill|ship|send it|forward it) to|(?:booking|reservation|order|account|appointment|invoice|ticket) (?:for|under)|(?:to|from|cc|attn)(?=:))|我叫|我是|本人|名叫|名字[是叫]?|姓名[是为]?|客户|顾客|患者|病人|用户|员工|同事|乘客|学生|联系人?|[件货请责]人|通知|邀请|尊敬的|[发转寄]给|儿子叫?|女儿叫?)[\s"'*:：,，.=|>-]{0,6}$`,
  "i",
);
const PRIVATE_AFTER =
  /^(?:['’]s (?:order|account|booking|reservation|invoice|refund|appointment|prescription|ticket|e-?mail|phone|ssn|card)\b| here\b|,? (?:\+\d|\(?\d{3}[ ).-]+\d{3}[ .-]\d)| ?[<(,] ?[\w.+-]{1,40}@| is (?:a|our|my) (?:new )?(?:customer|patient|client)|的(?:订单|账[户号]|电话|手机|身份证|病历|快递|邮箱)|女士|小姐|[，,] ?(?:[男女][，,]|电话|手机))/i;
const FIGURE_BEFORE =
  /(?:\b(?:who(?: is| was|['’]s)|(?:tell me|essay|book|film|article|facts|story) (?:about|on)|(?:biography|life|works|career|philosophy|theory|style|legacy|death) of|(?:books?|novels?|songs?|poems?|films?|movies?|albums?|paintings?|plays?|quotes?|directed|composed) by|starring|president|prime minister|senator|emperor|actor|actress|singer|writer|poet|philosopher|economist|scientist|physicist|player|explorer)|谁是|介绍一下|评价|诗人|歌手|演员|导演|作家|运动员|球星|冠军|总理|总统)\W{0,3}$/i;
const FIGURE_AFTER =
  /^(?:(?:['’]s)? (?:\w{1,12} )?(?:theory|laws?|novels?|songs?|films?|movies?|albums?|poems?|speech|presidency|philosophy|career|biography|stats|starred|invented|discovered|assassinated)\b|是谁|是哪个朝代|的(?:诗|歌|电影|作品|代表作|生平|思想|小说)|主演|夺冠)/i;

/** Narrower than the above, since an assistant is greeted, and introduces itself, as a person does. */
const CUSTOMER_BEFORE =
  /\b(?:customer|patient|passenger|guest|employee|mrs?|my (?:wife|husband|son|father|brother|friend))[:,.]? $/i;
const ACT_AFTER = /^ (?:called|emailed|phoned|wants|asked|said|complained|ordered|paid|booked|is my (?!fav|med|only))/;
/** What a business or an office has to do with someone: sales, support, accounts, work and school. */
const DEALINGS = new RegExp(
  String.raw`\b(?:${[
    String.raw`customers?|clients?|patients?|refund\w*|invoic\w+|book(?:ings?|ed| an? \w+ for)|reservations?|appointments?|subscri\w+|payments?|paid|shipment|deliver(?:y|ed)|parcel|cancel\w*|order(?:ed| #?\d+)|(?:an|his|her|their|my) (?:order|account)|(?:send|transfer|charge|owes?) \W?\d+|insurance|charged|money back|card`,
    "tickets?|complain\\w*|reported|wrote in|emailed|phoned|escalat\\w+|(?:sign(?:ed|s)?|log(?:ged|s)?) ?(?:up|in|on)|password|mfa|2fa|vpn|locked out|dashboard|permissions|access to|the app",
    "payroll|salary|meeting|schedule|onboard\\w+|timesheet|out of office|teacher|classmate|homework|grade",
  ].join("|")})\b`,
  "i",
);
/** A value by itself between a line's ends, cell walls, or after a label: a record, a signature or a speaker. */
const CELL_BEFORE = /(?:^|[\n\t|;\]>]|\S,(?=\S|$)|[:=]|--) *["']?$/;
const CELL_AFTER = /^["']? *(?:$|[\r\n\t|;<:]|,\S|, *["'\d]|\+\d)/;
const TOPIC_LABEL = /(?:title|topic|subject|query|artist|director|answer|<h\d|<li|<b|<a [^>]*)\W{1,4}$/i;
const SIGN_OFF = /\b(?:best|cheers|wishes|yours|truly|faithfully|warmly|signed)[,:!]?\s+$|\n-- ?\r?\n$/i;
/** Stories are told in the present tense, and lives in the past: "Why does X die?", but "How did X die?" */
const PLOT_BEFORE =
  /\b(?:(?:why|how|when|what|whom?) does|who (?:kills|betrays|marries)|what (?:motivates|drives|happens to)|^(?:does|is)) $/i;
const PLOT =
  /\b(?:die|kills?|murder|drown|go (?:mad|insane)|betrays?|marr(?:y|ies)|propose|confess|(?:in|really) love|avenge|revenge|symboli[sz]e|villain|evil|hero(?:ine)?|motivates|at the end)\b/i;
const FICTION =
  /\b(?:stor(?:y|ies)|scene|books?|films?|movies?|series|saga|chapter|plot|ending|sequel|fan\w*|favou?rite|read(?:ing)?|watch(?:ed|ing)?|role-?play|pretend|costume|themed?|trivia|quotes?|author|wizard|detective|like)\b|^\s*(?:why|who|what|how)(?: \w+)? (?:is|does|are|do)\b/i;
/** Whoever writes these is speaking of their own affairs. */
const OWN_AFFAIRS = /\b(?:my|our|us|we|team|today|tomorrow|(?:this|next|last) (?:week|month|quarter))\b/i;
const PERSONAL_PRONOUN = /\b(?:s?he|her|his|him)\b/i;
const SUBJECTS =
  /\b(?:essay|theor(?:y|ies|em)|philosoph\w+|novels?|poe(?:ms?|try)|traged(?:y|ies)|symphon\w+|paintings?|biography|histori(?:an|cal)\w*|in history|century|myth\w*|(?:main|minor|the) characters?|protagonist|nobel|famous|known for|influenced?|argued?|discover\w+|invent\w+|experiments?|reign|empire)\b/i;
const FEAT_AFTER = /^ (?:\w{1,12} )?(?:scored?|win|won)\b/;
/** Said of colleagues too, so it counts only for a name that few have. */
const QUESTION_BEFORE =
  /\b(?:explain|summari[sz]e|compare|describe|analy[sz]e|according to|(?:why|what|how) (?:did|does|would)|who (?:kills|killed)) $/i;
const STUDY_BEFORE =
  /\b(?:(?:essay|thesis|paper|lecture|biography|documentary) (?:about|on|of)|who influenced|(?:character|role|madness|tragedy|myth|theory|theories|philosophy|works|novels|plays|poetry) of|(?:books|novels|authors|writers|poets) like|(?:love|enjoy|finished) reading|(?:poem|story|sonnet|painting) in the style of|(?:Shakespeare|Homer|Austen|Tolkien)['’]s) $/i;
const STUDY_AFTER =
  /^(?:['’]s? (?:\w{1,12} )?(?:theory|theorem|laws?|novels?|plays|poetry|philosophy|soliloquy|madness|tragic|character arc|symphony|paradox)\b| in (?:Hamlet|Macbeth|Othello|King Lear|Shakespeare|Act [IV\d]|the (?:play|novel|Iliad|Odyssey))\b)/;
const THING_BEFORE =
  /\b(?:(?:dos(?:e|es|age|ing)|mg|effects?|tablets?|version|instance) (?:of|for)|(?:taking|takes|prescribed|prescribe|allergic to|use|switch(?:ed|ing)? to|(?:un)?install(?:ed|ing)?|upgrad(?:e|ed|ing)|restart(?:ed|ing)?|deploy(?:ed|ing)?|configur(?:e|ing)|(?:written|stored|running|runs) (?:in|on)|built with|using|reboot|unplug|learn(?:ing)?|how (?:do I|to) (?:reset|pair)|Apache|Amazon|AWS|IKEA))\s$/i;
const THING_AFTER =
  /^(?: (?:v?\d+\.\d|\d+ ?(?:mg|mcg|ml)\b|(?:nodes?|cluster|servers?|database|db|driver|keyspace|pods?|instance|compiler|runtime|gems?|plugin|pipeline|SDK|API|CLI|skill|kernel|tablets?|pills?|dos(?:e|age)|side effects|bookcase|consumers?|brokers?|topics?|apps?|devices?|speakers?|routines?)\b))/i;
/** What a machine or a drug does, or is told. Someone "can't connect"; only a thing "won't". */
const BEHAVIOUR_AFTER =
  /^(?: (?:won['’]?t|will not) (?:connect|boot|pair|build|compile|load|sync|charge|turn o(?:n|ff))| (?:keeps|is) (?:disconnecting|timing out|crashing|rebooting|buffering|segfaulting)| stopped working| (?:is|a) (?:an? )?(?:[\w-]+ ){0,3}(?:pill|drug|antihistamine|language|framework)| (?:causes?|interacts? with|makes? (?:you|me) (?:drowsy|sleepy|nauseous))|, (?:set (?:a timer|an alarm)|turn (?:on|off|up|down) the|play some)|['’]s runs in)\b/i;
/** The word that a name is weighed against or joined to: "X or MongoDB", "X faster than Python". */
const RIVAL_AFTER = /^ (?:or|vs\.?|versus|(?:\w+ ){1,2}than) (\p{Lu}\w+)/u;
const RIVAL_BEFORE = /(\p{Lu}\w+) (?:or|vs\.?|versus|(?:\w+ ){1,2}than) $/u;
/** "Taking Yasmin to school". */
const ERRAND_AFTER = /^(?:['’]s| (?:to|home|out|back|along|as|by)\b)/;
/** "With Crohn's", for the disease. */
const ILLNESS_BEFORE = /\b(?:has|have|had|with|of|for|from|treat\w*) $/i;
const ILLNESS_AFTER = /^['’]s?(?:[?.,;]| (?:disease|syndrome|flare|and|or)\b|$)/;
const EPONYM_BEFORE = /\b(?:an?|the) (?:[a-z]+ )?$/i;
const EPONYM_AFTER =
  /^ (?:test|score|scale|correction|effect|method|criterion|criteria|index|ratio|coding|filter|maneuver|procedure|catheter|reflex|distance|equilibrium)\b(?! results?)/;
const CITATION_AFTER =
  /^(?: et al\b|(?:,? (?:and|&) \p{Lu}[\p{L}-]+)?(?: \((?:1[89]|20)\d\d[a-z]?[),]|, (?:1[89]|20)\d\d[a-z]?[);]))/u;

export const isPrivatePlace = (place: Place | undefined): boolean =>
  PRIVATE_FIELD.test(place?.field ?? "") ||
  // A message's author, as against a book's.
  (place?.field === "author" && (place.siblings ?? []).some((key) => /^(?:body|comment|message|e-?mail)$/.test(key))) ||
  (!/^(?:content|text|message|query|prompt)$/.test(place?.field ?? "") && PRIVATE_FIELD.test(place?.parent ?? ""));

/** What the words around a name say about who or what it is. */
export class Mention {
  /** Most names are on no list, and nothing is asked about them. */
  #textBefore: string | undefined;
  #textAfter: string | undefined;
  readonly #text: string;
  readonly #span: Span;

  constructor(text: string, span: Span) {
    this.#text = text;
    this.#span = span;
  }

  get #before(): string {
    const { start } = this.#span;
    this.#textBefore ??= simplify(this.#text.slice(Math.max(0, start - CONTEXT_UNITS), start));
    return this.#textBefore;
  }

  get #after(): string {
    const { end } = this.#span;
    this.#textAfter ??= simplify(this.#text.slice(end, end + CONTEXT_UNITS));
    return this.#textAfter;
  }

  /** "My name is X", "X's order". */
  get isPrivate(): boolean {
    return PRIVATE_BEFORE.test(this.#before) || PRIVATE_AFTER.test(this.#after) || SIGN_OFF.test(this.#before);
  }

  /** "The patient, X". */
  get isCustomer(): boolean {
    return CUSTOMER_BEFORE.test(this.#before);
  }

  /** "X called", which a drug does not. */
  get acts(): boolean {
    return ACT_AFTER.test(this.#after);
  }

  /** "Who was X", "X's novels". */
  get isFigure(): boolean {
    return FIGURE_BEFORE.test(this.#before) || FIGURE_AFTER.test(this.#after);
  }

  /** "An essay about X", which nobody says of a colleague. */
  get isStudied(): boolean {
    return STUDY_BEFORE.test(this.#before) || STUDY_AFTER.test(this.#after);
  }

  /** "The dose of X", "X node 3". */
  get isThing(): boolean {
    const [before, after] = [this.#before, this.#after];
    if (THING_AFTER.test(after) || (ILLNESS_BEFORE.test(before) && ILLNESS_AFTER.test(after))) return true;
    if (THING_BEFORE.test(before) && !ERRAND_AFTER.test(after)) return true;
    return BEHAVIOUR_AFTER.test(after) && !this.hasDealings && !PERSONAL_PRONOUN.test(this.#sentence());
  }

  get rival(): string | undefined {
    return (RIVAL_AFTER.exec(this.#after) ?? RIVAL_BEFORE.exec(this.#before))?.[1];
  }

  /** A cell, a labelled value, a speaker or a signature. */
  get isEntry(): boolean {
    const [before, after] = [this.#before, this.#after];
    if (!CELL_BEFORE.test(before) || !CELL_AFTER.test(after) || TOPIC_LABEL.test(before)) return false;
    // A line of its own is a heading, unless it closes the text.
    const isLine = /(?:^|\n) *$/.test(before) && /^ *(?:$|[\r\n])/.test(after);
    return !isLine || (before !== "" && this.#text.length - this.#span.end < SIGNATURE_UNITS);
  }

  /** "Why does X go mad?" */
  get isInPlot(): boolean {
    return PLOT_BEFORE.test(this.#before) && PLOT.test(this.#sentence()) && !this.isOwnAffair;
  }

  /** "A story in which X…", "What does X want?" */
  get isInFiction(): boolean {
    return FICTION.test(this.#sentence());
  }

  get isOwnAffair(): boolean {
    return OWN_AFFAIRS.test(this.#sentence());
  }

  /** "A Wilcoxon test", "diagnosed with Ehlers-Danlos". It holds for a name on no list. */
  get isEponym(): boolean {
    return (
      (EPONYM_AFTER.test(this.#after) && EPONYM_BEFORE.test(this.#before)) || this.#before.endsWith("diagnosed with ")
    );
  }

  /** "Smith et al.", "Smith (2019)", "(Smith & Okafor, 2019)". */
  get isCited(): boolean {
    return CITATION_AFTER.test(this.#after);
  }

  /** "Explain X". */
  get isAskedAbout(): boolean {
    return QUESTION_BEFORE.test(this.#before);
  }

  get hasDealings(): boolean {
    return DEALINGS.test(this.#sentence());
  }

  get hasSubject(): boolean {
    return SUBJECTS.test(this.#sentence()) || FEAT_AFTER.test(this.#after);
  }

  #sentence(): string {
    const { start, end } = this.#span;
    const before = this.#text.slice(Math.max(0, start - SENTENCE_UNITS), start).split(/[.!?]\s|\n/);
    const [after] = this.#text.slice(end, end + SENTENCE_UNITS).split(/[.!?]\s|\n/, 1);
    return `${before.at(-1)} ${after}`;
  }
}

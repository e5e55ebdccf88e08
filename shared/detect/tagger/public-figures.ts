import type { Finding, Place } from "../types.ts";
import { simplify } from "./characters.ts";
import { famousNameAround } from "./figure-spans.ts";
import { hashLetters } from "./letters.ts";
import { FIGURES } from "./lexicon.ts";
import { ASSISTANT, BRAND, FAMOUS } from "./traits.ts";

const CONTEXT_UNITS = 40;

const PRIVATE_ROLES =
  "customer|client|patient|user|passenger|guest|employee|member|tenant|applicant|caller|contact|recipient|sender|holder|assignee|attendee|student|colleague|coworker|beneficiary|payee|buyer";
const PRIVATE_FIELD = new RegExp(
  `${PRIVATE_ROLES}|name|owner|account|profile|billing|shipping|^(?:to|from|cc)$|姓名|客户|患者|用户|[系件货]人`,
  "i",
);
const PRIVATE_BEFORE = new RegExp(
  String.raw`(?:\b(?:name(?:['’]s| is)?|i['’]?m|i am|this is|call me|named|called|(?:${PRIVATE_ROLES})s?(?: is)?|(?:my|our) (?:wife|husband|son|daughter|mother|father|brother|sister|friend|neighbou?r|boss|manager|doctor|landlord)(?: is)?|mrs?|ms|miss|dear|hi|hello|hey|thanks|thank you|regards|sincerely|invite|e-?mail|call|text|pay|refund|remind|assign(?:ed)? to|(?:bill|ship|send it|forward it) to|(?:booking|reservation|order|account|appointment|invoice|ticket) (?:for|under)|(?:to|from|cc|attn)(?=:))|我叫|我是|本人|名叫|名字[是叫]?|姓名[是为]?|客户|顾客|患者|病人|用户|员工|同事|乘客|学生|联系人?|[件货请责]人|通知|邀请|尊敬的|[发转寄]给|儿子叫?|女儿叫?)[\s"'*:：,，.=|>-]{0,6}$`,
  "i",
);
const PRIVATE_AFTER =
  /^(?:['’]s (?:order|account|booking|reservation|invoice|refund|appointment|prescription|ticket|e-?mail|phone|ssn|card)\b| here\b| ?[<(,] ?[\w.+-]{1,40}@| is (?:a|our|my) (?:new )?(?:customer|patient|client)|的(?:订单|账[户号]|电话|手机|身份证|病历|快递|邮箱)|女士|小姐|[，,] ?(?:[男女][，,]|电话|手机))/i;
const FIGURE_BEFORE =
  /(?:\b(?:who(?: is| was|['’]s)|(?:tell me|essay|book|film|article|facts|story) (?:about|on)|(?:biography|life|works|career|philosophy|theory|style|legacy|death) of|(?:books?|novels?|songs?|poems?|films?|movies?|albums?|paintings?|plays?|quotes?|directed|composed) by|starring|president|prime minister|senator|emperor|actor|actress|singer|writer|poet|philosopher|economist|scientist|physicist|player|explorer)|谁是|介绍一下|评价|诗人|歌手|演员|导演|作家|运动员|球星|冠军|总理|总统)\W{0,3}$/i;
const FIGURE_AFTER =
  /^(?:(?:['’]s)? (?:\w{1,12} )?(?:theory|laws?|novels?|songs?|films?|movies?|albums?|poems?|speech|presidency|philosophy|career|biography|stats|starred|invented|discovered|assassinated|scored?|win|won)\b|是谁|是哪个朝代|的(?:诗|歌|电影|作品|代表作|生平|思想|小说)|主演|夺冠)/i;

const isPrivatePlace = (place: Place | undefined): boolean =>
  PRIVATE_FIELD.test(place?.field ?? "") ||
  (!/^(?:content|text|message|query|prompt)$/.test(place?.field ?? "") && PRIVATE_FIELD.test(place?.parent ?? ""));

/**
 * Marks the names that are public figures, named as such, and leaves out those of brands and AI assistants. A figure's
 * surname alone passes after the full name has. A name once used privately stays private for the rest of the text.
 */
export function weighFame(text: string, findings: Finding[], place: Place | undefined): Finding[] {
  const isPublicByName = new Map<number, boolean>();
  let floor = 0;
  return findings.filter((finding, at) => {
    if (finding.end <= floor) return false;
    const whole = finding.type === "person" ? famousNameAround(text, finding, floor) : undefined;
    const next = findings[at + 1];
    // Widened only if that leaves the next finding wholly inside or outside.
    if (whole && (next === undefined || whole.end <= next.start || whole.end === next.end))
      Object.assign(finding, whole);
    floor = finding.end;
    if (finding.type !== "person") return true;
    const name = simplify(text.slice(finding.start, finding.end));
    const bare = name.replace(/^(?:Dr|Prof|Sir|Dame)\.? (?=\S+ )| [JS]r$/g, "");
    const hash = hashLetters(bare);
    const fame = FIGURES.get(hash);
    const earlier = isPublicByName.get(hash);
    if (earlier === false || (fame === 0 && earlier === undefined) || isPrivatePlace(place)) return true;
    if (fame === ASSISTANT) return false;
    const before = simplify(text.slice(Math.max(0, finding.start - CONTEXT_UNITS), finding.start));
    const after = simplify(text.slice(finding.end, finding.end + CONTEXT_UNITS));
    if (PRIVATE_BEFORE.test(before) || PRIVATE_AFTER.test(after)) isPublicByName.set(hash, false);
    else if (fame === BRAND) return false;
    else if (earlier || fame === FAMOUS || FIGURE_BEFORE.test(before) || FIGURE_AFTER.test(after)) {
      finding.public = true;
      isPublicByName.set(hash, true);
      const surname = hashLetters(bare, Math.max(bare.lastIndexOf(" "), bare.lastIndexOf("·")) + 1);
      if (!isPublicByName.has(surname)) isPublicByName.set(surname, true);
    }
    return true;
  });
}

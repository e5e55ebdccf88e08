import { type Assessed, alternativesTo, type Circumstances } from "./conflicts.ts";
import type { Piece } from "./piece.ts";
import { type EvidenceRule, RULES } from "./use.ts";

export type Language = "en" | "zh";

const REASONS: Record<EvidenceRule, Record<Language, string>> = {
  erased: { en: "the data of its subject has been erased", zh: "其数据主体的数据已被删除" },
  restricted_tag: { en: "a rule for one of its tags forbids this use", zh: "其标签的规定禁止此用法" },
  expired: { en: "it has expired", zh: "它已过期" },
  withdrawn: { en: "its subject has withdrawn consent", zh: "数据主体已撤回同意" },
  no_purpose: { en: "the call states no purpose in x-weir-purpose", zh: "调用未在 x-weir-purpose 中说明目的" },
  other_purpose: { en: "it was collected for another purpose", zh: "它是为其他目的收集的" },
  no_sharing: { en: "it may not be shared with this recipient", zh: "它不得提供给此接收方" },
  no_retention: { en: "it may not be kept in memory or a log", zh: "它不得写入记忆或日志" },
  pseudonymized: { en: "its placeholders may not be turned back into identities", zh: "其中的假名不得还原为真实身份" },
  judged: { en: "the conclusions drawn from it go beyond its purpose", zh: "由它得出的结论超出了其目的" },
  judge_failed: {
    en: "the judge, which has to check the reply, failed to answer",
    zh: "负责审核回复的评审模型未能作答",
  },
  no_linking: { en: "it may not be combined with evidence about another person", zh: "它不得与他人的证据关联" },
  quoted_in_store: { en: "it may not be quoted in memory or a log", zh: "不得在记忆或日志中引用其内容" },
  quoted_in_reasoning: {
    en: "reasoning may refer to it by id, but not quote it",
    zh: "推理中只能提及其编号，不得引用其内容",
  },
  not_needed: { en: "it holds more than this purpose needs", zh: "它包含的信息超出此目的所需" },
};

const WORDING = {
  en: {
    conflict: (id: string, rule: string, reason: string) =>
      `Evidence "${id}" may not be used here (${rule}): ${reason}.`,
    others: (ids: string[]) => `use other evidence (${ids.join(", ")})`,
    afresh: "send the conversation without the stored or signed reply that used it",
    coarser: "give a more general answer without it",
    state: "state the call's purpose",
    consent: "have its subject's consent to this purpose recorded",
    retry: "send the call again once the judge is back",
    end: "end this subtask",
    instead: (options: string[]) => ` Instead you may: ${options.join("; ")}.`,
    more: (count: number) => `There are ${count} more conflicts.`,
    withheld: "withheld",
    rounds: [
      "Your reply was not delivered. Answer again.",
      "Your reply broke the rule again. You must not quote this evidence, pass it to a tool or draw conclusions from it.",
      "Leave this evidence out entirely and call no tool with it. If you cannot, say only that you cannot help.",
    ],
  },
  zh: {
    conflict: (id: string, rule: string, reason: string) => `证据“${id}”不能在此使用（${rule}）：${reason}。`,
    others: (ids: string[]) => `改用其他证据（${ids.join("、")}）`,
    afresh: "去掉用过它的已存储或已签名的回复后重新发送对话",
    coarser: "不依赖它给出更笼统的回答",
    state: "说明调用的目的",
    consent: "登记数据主体对此目的的同意",
    retry: "待评审模型恢复后重试",
    end: "结束此子任务",
    instead: (options: string[]) => `你可以：${options.join("；")}。`,
    more: (count: number) => `另有 ${count} 项冲突。`,
    withheld: "已隐去",
    rounds: [
      "你的回复未被发送，请重新回答。",
      "你的回复再次违反规则。不得引用该证据、将其传给工具或据此得出结论。",
      "请完全不要使用该证据，也不要用它调用工具。如果做不到，只需说明无法提供帮助。",
    ],
  },
};

export const languageOf = ({ chinese }: Piece, { settings: { language } }: Circumstances): Language =>
  language !== "auto" ? language : chinese ? "zh" : "en";

/** More conflicts than this are not each given their alternatives, or listed in an error. */
const MAX_EXPLAINED = 10;

/** Says of each conflict which rule it breaks and what may be done instead. Notes never hold content, subjects or purposes. */
export function notesOn(conflicting: readonly Assessed[], around: Circumstances): string[] {
  const excluded = new Set(conflicting.map(({ piece }) => piece));
  return conflicting.map((each, index) => {
    const language = languageOf(each.piece, around);
    const { conflict, others, afresh, coarser, state, consent, retry, end, instead } = WORDING[language];
    const rule = each.conflict?.rule as EvidenceRule;
    const usable = index < MAX_EXPLAINED ? alternativesTo(each, around, excluded).map(({ noteName }) => noteName) : [];
    const options =
      rule === "judge_failed"
        ? [retry]
        : [
            usable.length > 0 && others(usable),
            each.found.endsWith("_reply") && afresh,
            coarser,
            rule === "no_purpose" && state,
            rule === "other_purpose" && consent,
            end,
          ];
    return (
      conflict(each.piece.noteName, `${RULES[rule].kind}, ${rule}`, REASONS[rule][language]) +
      instead(options.filter((option) => option !== false))
    );
  });
}

export function joinNotes(notes: readonly string[], language: Language): string {
  const unique = [...new Set(notes)];
  const left = unique.length - MAX_EXPLAINED;
  return [...unique.slice(0, MAX_EXPLAINED), ...(left > 0 ? [WORDING[language].more(left)] : [])].join(" ");
}

/** What stands in the place of a quotation. Only the first in a message carries the note. */
export const standIn = (language: Language, note?: string): string =>
  `[${WORDING[language].withheld}${note ? `: ${note}` : ""}]`;

/** What the model is told before it is asked again. Rounds count from 0, and no two read the same. */
export function correction(note: string, language: Language, round: number): string {
  const { rounds } = WORDING[language];
  const count = round < rounds.length ? "" : ` (${round + 1})`;
  return `${rounds[Math.min(round, rounds.length - 1)]}${count} ${note}`;
}

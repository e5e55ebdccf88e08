import { readFileSync } from "node:fs";
import { join } from "node:path";

export interface Corpus {
  name: string;
  language: "en" | "zh";
  texts: string[];
}

const TEMPLATES = {
  english: [
    "I looked at the $w for order $n, and the $w is ready. Shall I go ahead?",
    "Please send the $w report to $w.$w@acme.io before $n:30 on Friday.",
    '{"id": "$w_$n", "status": "$w", "total": $n.50, "created": "2026-03-14T09:26:53"}',
    "def $w_$w(self, $w):\n    return self.$w.get($w, $n) or None  # keep the $w",
    "const $w = await fetch(`https://api.example.com/v1/$w/$n`);",
    "The tests in src/$w/$w.py fail because the value is rounded before it is compared.",
  ],
  chinese: [
    "我已经查看了订单$n，可以为您更改$z。请问现在需要处理吗？",
    "请把$z的报告发到$w@acme.io，谢谢。",
    "今天$z的天气不错，最高气温$n度，适合和朋友一起去公园散步。",
    '{"名称": "$z", "数量": $n}',
  ],
};

/** Seeded text with made-up words, so that no two texts are alike. */
export function generateText(language: keyof typeof TEMPLATES, chars: number, seed: number): string {
  let state = Math.imul(seed, 0x9e3779b1);
  const below = (limit: number): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const several = (make: () => string): string => Array.from({ length: 2 + below(3) }, make).join("");
  const fillers: Record<string, () => string> = {
    $w: () => several(() => "bcdfghklmnprstvw"[below(16)] + "aeiou"[below(5)]),
    $n: () => `${below(10 ** (1 + below(5)))}`,
    $z: () => several(() => String.fromCharCode(0x4e00 + below(6000))),
  };
  const lines: string[] = [];
  for (let length = 0; length < chars; length += lines[lines.length - 1].length + 1) {
    const templates = TEMPLATES[language];
    lines.push(templates[below(templates.length)].replace(/\$[wnz]/g, (slot) => fillers[slot]()));
  }
  return lines.join("\n");
}

/** Each distinct message once: conversations repeat their system prompt. */
function messageTexts(dataDir: string, name: string): string[] {
  const rows = readFileSync(join(dataDir, "traffic", `${name}.jsonl`), "utf8")
    .trim()
    .split("\n");
  const messages = rows.flatMap((row): { content: unknown }[] => JSON.parse(row).messages);
  return [
    ...new Set(messages.flatMap(({ content }) => (typeof content === "string" && content.trim() ? content : []))),
  ];
}

export function corpora(dataDir: string | undefined): Corpus[] {
  if (dataDir !== undefined) {
    const names = ["coding-agents", "taubench-airline", "glaive-zh"];
    return names.map((name) => ({
      name,
      language: name === "glaive-zh" ? "zh" : "en",
      texts: messageTexts(dataDir, name),
    }));
  }
  return (["english", "chinese"] as const).map((language) => ({
    name: `generated ${language}`,
    language: language === "english" ? "en" : "zh",
    texts: Array.from({ length: 1000 }, (_, seed) => generateText(language, 1000, seed)),
  }));
}

/** One half is for warming up and the other for timing. Texts are in order, so no conversation but one is in both. */
export const halvesOf = <T>(texts: readonly T[]): [T[], T[]] => [
  texts.slice(0, texts.length >> 1),
  texts.slice(texts.length >> 1),
];

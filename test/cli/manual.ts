import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { ROOT } from "./weir.ts";

export interface Block {
  /** Like `docs/policy.md:7`. */
  place: string;
  language: string;
  /** What follows the language, like `title="weir.json"`. */
  attributes: Record<string, string>;
  text: string;
}

const inDocs = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
export const PAGES = ["README.md", ...inDocs.map((name) => `docs/${name}`)];

export const tokensOf = (page: string) => new MarkdownIt().parse(readFileSync(join(ROOT, page), "utf8"), {});

export const blocksOf = (page: string): Block[] =>
  tokensOf(page)
    .filter(({ type }) => type === "fence")
    .map(({ info, content, map }) => ({
      place: `${page}:${map![0] + 1}`,
      language: info.split(" ")[0],
      attributes: Object.fromEntries([...info.matchAll(/(\w+)="([^"]*)"/g)].map(([, name, value]) => [name, value])),
      text: content,
    }));

/** In a `console` block a command starts with `$ ` and goes on over indented lines. The rest is its output. */
export const commandsOf = ({ text }: Block): { command: string; output: string }[] =>
  text
    .split(/^\$ /m)
    .slice(1)
    .map((part) => {
      const [command] = /^.*(?:\n {2}.*)*/.exec(part)!;
      return { command: command.replaceAll("\n  ", "\n"), output: part.slice(command.length).trim() };
    });

import type { BuildOptions } from "esbuild";

export const WORKER_OPTIONS = {
  conditions: ["workerd", "worker", "browser"],
  external: ["cloudflare:*", "node:*"],
  // The tagger's model stays in modules of data, which cost nothing to parse or decode.
  loader: { ".bin": "copy" },
  assetNames: "model/[name]",
  minifySyntax: true,
  minifyWhitespace: true,
} satisfies BuildOptions;

/**
 * V8 keeps a Worker's source, at two bytes a character if any character needs two, which would cost 4 MB. esbuild
 * escapes strings, and leaves regexes and `String.raw` patterns, where an escape means the same as its character.
 */
export const inAscii = (code: string): string =>
  code.replace(/\\\\|\\?([\x80-\uffff])/g, (backslashes, character?: string) =>
    character ? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}` : backslashes,
  );

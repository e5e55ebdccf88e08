/** Also what would end a Markdown link or a shell's quotes. What is already encoded stays so. */
export const percentEncoded = (value: string): string =>
  encodeURIComponent(value.toWellFormed())
    .replace(/[!'()*]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`)
    .replace(/%25(?=[\da-f]{2})/gi, "%");

/**
 * Matches the value in every dialect: to `grep` and `sed`, `\+` and `\(` are operators, but `[+]` is a plus to all. What
 * is already escaped stays so, since a model reuses its earlier patterns.
 */
export const regexEscaped = (value: string): string =>
  value.replace(/(\[[+?(){}|]\]|\\[.*^$[\]\\])|([.*^$[\]\\])|[+?(){}|]/g, (char, escaped, plain) =>
    escaped ? char : plain ? `\\${char}` : `[${char}]`,
  );

/** For XML's text, or an attribute. What is already escaped stays so. */
export const xmlEscaped = (value: string): string =>
  value.replace(/<|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-f]+);)/gi, (char) => (char === "<" ? "&lt;" : "&amp;"));

/** As the source of a JavaScript pattern that matches only this text. */
export const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

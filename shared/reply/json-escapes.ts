const ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g;

/** Decodes a part of a JSON string. `JSON.parse` cannot: a model may write a line break as it is. */
export const unescaped = (json: string): string =>
  json.includes("\\") ? json.replace(ESCAPE, (sequence) => JSON.parse(`"${sequence}"`)) : json;

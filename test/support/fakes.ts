import { randomInt } from "node:crypto";

const ALPHANUMERIC = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

export const randomText = (length: number): string =>
  Array.from({ length }, () => ALPHANUMERIC[randomInt(ALPHANUMERIC.length)]).join("");

/** A token in GitHub's format that was never issued. */
export const fakeKey = (): string => `ghp_${randomText(36)}`;

/** The placeholders in a text, in order, of one type or of all. */
export const placeholdersIn = (text: string, label = "[A-Z_]+"): string[] =>
  text.match(new RegExp(`\\[${label}_[a-z]\\d[a-z\\d]{6}(?:_\\d[a-z])?\\]`, "g")) ?? [];

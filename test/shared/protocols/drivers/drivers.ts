import { anthropic } from "./anthropic.ts";
import { chat } from "./chat.ts";
import type { Driver } from "./driver.ts";
import { gemini } from "./gemini.ts";
import { responses } from "./responses.ts";

export const DRIVERS: Driver[] = [chat, responses, anthropic, gemini];

/** Every protocol, streamed and not. */
export const modesOf = (drivers: Driver[]) =>
  drivers.flatMap((driver) =>
    [false, true].map((stream) => ({ driver, stream, name: `${driver.name}, ${stream ? "streamed" : "whole"}` })),
  );

export const MODES = modesOf(DRIVERS);

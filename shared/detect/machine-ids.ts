import type { Finding, Place } from "./types.ts";

/** Not `user_id` or a bare `id`: accounts are often known by their owner's phone number. */
const MACHINE_ID_FIELD =
  /^(?:run|job|build|task|trace|span|request|event|message|comment|workflow|pipeline|artifact|batch|order|invoice|transaction|product|item|sku|file)[_-]?(?:ids?|no|number)$/i;

/** A Fernet token, like the messages that OpenAI encrypts for Codex's subagents. One changed letter ruins it. */
const CIPHERTEXT = /^gAAAAA[\w-]{90,}={0,2}$/;

/**
 * Whether a finding is only a chance run of something that a machine gave out: a phone number that is the digits of an
 * id, as in `{"run_id": "13812345678"}`, or anything inside a ciphertext.
 */
export const isMachineId = ({ type, start, end }: Finding, text: string, { field = "" }: Place): boolean =>
  (type === "phone" && MACHINE_ID_FIELD.test(field) && /^\d+$/.test(text)) ||
  (end - start < text.length && CIPHERTEXT.test(text));

import type { Finding, Place } from "./types.ts";

/** Not `user_id` or a bare `id`: accounts are often known by their owner's phone number. */
const MACHINE_ID_FIELD =
  /^(?:run|job|build|task|trace|span|request|event|message|comment|workflow|pipeline|artifact|batch|order|invoice|transaction|product|item|sku|file)[_-]?(?:ids?|no|number)$/i;

/** Whether a phone number is only the digits of an id that a machine gave out: `{"run_id": "13812345678"}`. */
export const isMachineId = ({ type }: Finding, text: string, { field = "" }: Place): boolean =>
  type === "phone" && MACHINE_ID_FIELD.test(field) && /^\d+$/.test(text);

/** Keys under which a tool says what went wrong. */
const MESSAGE_KEY = /error|message|msg|detail|reason|warning|problem|violation|issue|hint|help/i;
const REPORTS_FAILURE = /error|invalid|fail/i;
const COMPLAINT =
  /^(?:(?:this |the )?(?:field|value|input|string|length|size) )?(?:(?:must|should|may|can|cannot|can't|does)(?: not)? (?:be|have|match|contain|exceed|start|end|exist)|(?:is |has already been )?(?:required|missing|invalid|unknown|taken|too \w+|not (?:an?|allowed|valid|permitted))|expected|exceeds|ensure)\b/i;
/** A complaint made of these alone says nothing about anybody, wherever it stands. */
const STOCK_WORDS = new Set(
  `a allowed already an array at be been between blank boolean can can't cannot characters chars contain empty ensure exceed
  exceeds expected field has have input integer invalid is least length less long longer max maximum may min minimum missing
  more most must no not null number of and or positive received required short shorter should size string taken than the
  this too type undefined unique valid value`.split(/\s+/),
);
/** From here on a complaint may repeat the value. */
const ECHO = /(?<!\w)["'`]|[:=]|(?<=\b(?:got|was|received|found) )/;
const COMPLAINT_LIMIT_CHARS = 200;

export const isMessageKey = (key: string | undefined): boolean => key !== undefined && MESSAGE_KEY.test(key);

/** How much of what follows `notes: ` is a validator's complaint about the field, and not its value. */
export function complaintLength(said: string, before: string, isMessage: boolean): number {
  if (said.length > COMPLAINT_LIMIT_CHARS || !COMPLAINT.test(said)) return 0;
  const words = said.toLowerCase().match(/[^\s,.()]+/g) ?? [];
  if (words.length > 1 && words.every((word) => STOCK_WORDS.has(word) || /^\d{1,4}$/.test(word))) return said.length;
  return isMessage || REPORTS_FAILURE.test(before) ? (ECHO.exec(said)?.index ?? said.length) : 0;
}

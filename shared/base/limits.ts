/** Room for images and files. Text has a lower limit of its own. */
export const MAX_BODY_BYTES = 16 * 1024 * 1024;
export const MAX_EVENT_CHARS = 16 * 1024 * 1024;
export const MAX_JSON_DEPTH = 256;
export const MAX_JSON_VALUES = 400_000;
/** Keys and values that are read, with those of JSON inside strings. */
export const MAX_TEXTS_PER_BODY = 500_000;
/** Strings and numbers that are scanned in one message or result. A key that the rows of a table repeat counts once. */
export const MAX_SEGMENTS_PER_PASSAGE = 180_000;
/** The same over all the messages of a body, where each message takes the memory of six more. */
export const MAX_SEGMENTS_PER_BODY = 290_000;
export const SEGMENTS_PER_PASSAGE = 6;
/** Of text that is read in one body, which leaves out media. A million tokens are about four million characters. */
export const MAX_CHARS_PER_BODY = 6_000_000;
/** Messages, or the blocks that they consist of. */
export const MAX_PASSAGES_PER_BODY = 36_000;
/** JSON or base64 inside a string inside JSON. */
export const MAX_ENCODING_LAYERS = 16;
/** Levels of JSON, added up over those layers. */
export const MAX_TOTAL_DEPTH = 1024;
export const MAX_FINDINGS_PER_CALL = 120_000;
/** Lines of a key or of a declared field, or runs between its quotes. Each becomes a placeholder. */
export const MAX_PARTS_PER_VALUE = 10_000;
export const MAX_PARTS_PER_CALL = 300_000;
/** 25,000 customers with a name, an email, a phone and an address. */
export const MAX_VALUES_PER_SESSION = 100_000;
export const MAX_PASSAGES_PER_SESSION = 200_000;
/** All that a request can bring and resend. Only a stream or a file of many decisions has more for its audit record. */
export const MAX_RECORDED_VALUES = MAX_FINDINGS_PER_CALL + MAX_VALUES_PER_SESSION;
export const MAX_OPEN_CHANNELS = 1024;
/** Of a session id, subject or purpose. */
export const MAX_NAME_LENGTH = 512;

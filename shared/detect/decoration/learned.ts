/** The first line of a key or a certificate. */
export const ARMOUR = "-----BEGIN";
const ARMOUR_LINE = /-----BEGIN [A-Z\d ]+-----\r?$/;
/** What differs from line to line within one tool's prefix. grep writes `:` after a match and `-` after its context. */
const VARYING = / *\d+|[:-]|[$()*+.?[\\\]^{|}]/g;

/**
 * No list knows every tool's prefix. But a key's first line stands alone, so whatever is before it is a margin, and
 * the lines below have one like it: `I0102 10:11:12 main.go:12] -----BEGIN …` teaches `I\d+ \d+:\d+:\d+ main.go:\d+] `.
 * `content` is what the known margins left of `head`.
 */
export function learnMargin(head: string, content: string): RegExp | undefined {
  const at = content.indexOf(ARMOUR);
  if (at <= 0 || content.slice(0, at).trim() === "" || !ARMOUR_LINE.test(content)) return undefined;
  const margin = head.slice(0, head.length - content.length + at);
  // Counts are bounded and each is followed by something else, so this cannot backtrack far.
  const pattern = margin.replace(VARYING, (part) =>
    /\d/.test(part) ? " {0,8}\\d{1,20}(?!\\d)" : /[:-]/.test(part) ? "[:-]" : `\\${part}`,
  );
  return new RegExp(`^${pattern}`);
}

/** A tab, and the start of a year. */
export const STEP_END = "\t20";
const JOB_MARGIN = /^[^\t]{1,120}\t[^\t]{1,120}\t\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z /;

/** `gh run view --log` starts each line with a job, a step and a time. Those may be any words, so the line above must tell. */
export const learnJobMargin = (head: string): RegExp | undefined =>
  head.includes(STEP_END) && JOB_MARGIN.test(head) ? JOB_MARGIN : undefined;

const LABEL = /(?:evidence(?:[ _](?:used|cited|relied on|ids?))?|证据(?:编号)?|依据)["'”*_` ]{0,4}[:：][*_ \t]{0,6}/gi;
/** A list in brackets, the rest of the line, or the bullets under it. */
const LIST = /\s{0,4}[[【][^\]】]{0,2000}|(?:\r?\n[ \t]{0,8}(?:[-*•]|\d{1,2}\.) [^\n]{1,200}){1,50}|[^\n]{1,500}/y;
const AROUND = /^[\s"'`“”‘’「」《》*_[【(（•-]{0,20}|[\s"'`“”‘’「」《》*_\]】)）.。]{0,20}$/g;

/** What could be an id in the evidence lists of a model's text, as in `**Evidence used:** E7 and E9`. */
export function citationsIn(text: string): string[] {
  const ids = new Set<string>();
  let end = 0;
  for (const { 0: label, index } of text.matchAll(LABEL)) {
    if (index < end) continue;
    LIST.lastIndex = index + label.length;
    const list = LIST.exec(text)?.[0] ?? "";
    end = LIST.lastIndex;
    // An id may have spaces in it, or stand among other words.
    for (const item of list.split(/[,，、;；\n]/)) {
      for (const id of [item, ...item.split(/[\s和及与。（(\]】]/)]) ids.add(id.replace(AROUND, ""));
    }
  }
  ids.delete("");
  return [...ids];
}

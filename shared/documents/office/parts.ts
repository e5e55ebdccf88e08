import type { Transcript } from "../transcript.ts";
import type { Purpose } from "../types.ts";
import { type Archive, kindOf } from "./archive.ts";
import { Flow } from "./flow.ts";
import { Margins } from "./margins.ts";
import { Workbook } from "./workbook.ts";

export type Suite = "word" | "excel" | "powerpoint" | "opendocument";

const PRESENTATION = "ppt/presentation.xml";
const MAIN_PARTS: [RegExp, Suite][] = [
  [/^word\/document\d*\.xml$/, "word"],
  [/^xl\/workbook\.xml$/, "excel"],
  [/^ppt\/presentation\.xml$/, "powerpoint"],
  [/^content\.xml$/, "opendocument"],
];

/** Templates, copies and caches, which no page shows. */
const UNSEEN =
  /^customXml\/|\/(?:glossary|slideLayouts|\w+Masters|theme|pivot\w+|externalLinks)\/|diagrams\/(?!data)|(?:^|\/)(?:\w*[sS]ettings|fontTable|numbering|calcChain|manifest)\.\w+$|^word\/styles|^\[Content_Types\]/;
/** Word keeps the authors of the works that it cites here. */
const SOURCES = /^customXml\/item\d+\.xml$/;
const HEADINGS: [RegExp, string][] = [
  [/\/header\d*\.xml$/, "Header"],
  [/\/footer\d*\.xml$/, "Footer"],
  [/(?:^|\/)styles\.xml$/, "Headers and footers"],
  [/notes\.xml$|\/notesSlides\//, "Notes"],
  [/comment/i, "Comments"],
  [/\/charts\//, "Chart"],
];
/** The parts that belong to one slide or sheet, and are read after it. */
const RELATED = /notesSlides\/|comment|charts\/|diagrams\/data|drawings\/drawing/i;

export const suiteOf = (names: readonly string[]): Suite | undefined =>
  MAIN_PARTS.find(([pattern]) => names.some((name) => pattern.test(name)))?.[1];

export const isRead = (name: string, purpose: Purpose): boolean =>
  kindOf(name) === "xml" && (purpose === "rewrite" || !UNSEEN.test(name) || SOURCES.test(name));

/** Reads every XML part once: the body in its own order, and then the rest. */
export function readParts(archive: Archive, suite: Suite, out: Transcript, purpose: Purpose): Margins {
  const margins = new Margins(purpose);
  const isOpenDocument = suite === "opendocument";
  const read = (name: string, heading?: string): boolean => {
    const part = kindOf(name) === "xml" ? archive.takeXml(name) : undefined;
    if (!part) return false;
    out.section(heading ?? HEADINGS.find(([pattern]) => pattern.test(name))?.[1]);
    part.walk(new Flow(part, out, margins, { isSeen: !UNSEEN.test(name), isOpenDocument }));
    return true;
  };
  const readRelated = (name: string): void => {
    for (const target of archive.relationships(name).values())
      if (RELATED.test(target) && read(target)) readRelated(target);
  };

  if (suite === "excel") new Workbook(archive, out, margins).read(readRelated);
  else if (suite === "powerpoint") {
    for (const [index, slide] of slidesOf(archive).entries()) if (read(slide, `Slide ${index + 1}`)) readRelated(slide);
  } else for (const name of archive.names) if (suiteOf([name]) === suite) read(name);
  for (const name of archive.names.toSorted()) read(name);
  margins.writeTo(out);
  return margins;
}

function slidesOf(archive: Archive): string[] {
  const targets = archive.relationships(PRESENTATION);
  const part = archive.peekXml(PRESENTATION);
  const slides: string[] = [];
  part?.walk({
    open({ name, parent, attributes }) {
      if (name !== "sldId" || parent?.parent?.name !== "presentation") return;
      // It has an `id` of its own beside `r:id`.
      slides.push(...attributes.flatMap((attribute) => targets.get(part.slot(attribute).text) ?? []));
    },
  });
  return slides;
}

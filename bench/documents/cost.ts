import "../../cli/scan/pdf-polyfills.ts";
import assert from "node:assert/strict";
import { strFromU8, unzipSync } from "fflate";
import { Parser } from "htmlparser2";
import PostalMime from "postal-mime";
import { getDocument } from "unpdf/pdfjs";
import { mailOf } from "../../test/support/files.ts";
import { importBundled } from "../bundled.ts";
import { ms, race, report } from "../figures.ts";
import type { Rig } from "../gateway/rig.ts";
import { CANARY } from "../gateway/texts.ts";
import { callWith, contractPdf, contractWord, filePart, linesOf, lotsExcel, range } from "./inputs.ts";

const ROUNDS = Number(process.env.ROUNDS ?? 9);

async function barePdf(bytes: Uint8Array): Promise<string> {
  const task = getDocument({ data: new Uint8Array(bytes), useSystemFonts: true, verbosity: 0 });
  const pdf = await task.promise;
  let text = "";
  for (const index of range(pdf.numPages)) {
    for (const item of (await (await pdf.getPage(index + 1)).getTextContent()).items)
      text += "str" in item ? item.str : "";
  }
  await task.destroy();
  return text;
}

async function bareOffice(bytes: Uint8Array): Promise<string> {
  let text = "";
  const ontext = (piece: string): void => {
    text += piece;
  };
  for (const member of Object.values(unzipSync(bytes)))
    new Parser({ ontext }, { xmlMode: true }).end(strFromU8(member));
  return text;
}

const bareMail = async (bytes: Uint8Array): Promise<string> => (await PostalMime.parse(bytes)).text ?? "";

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Extraction against its library alone, in Node. Then whole calls in workerd, against the same text sent as a message. */
export async function documents(rig: Rig): Promise<void> {
  const { extract } =
    await importBundled<typeof import("../../shared/documents/extract.ts")>("shared/documents/extract.ts");
  const files: [string, Uint8Array, (bytes: Uint8Array) => Promise<string>][] = [
    ["PDF, 100 pages", await contractPdf(100), barePdf],
    ["Word, 100 pages", await contractWord(100), bareOffice],
    ["Excel, 5,000 rows", await lotsExcel(5000), bareOffice],
    ["Mail, 400 KB", await mailOf({ text: linesOf(100).join("\n") }), bareMail],
  ];
  for (const [name, bytes, bare] of files) {
    const content = await extract({ bytes }, "show");
    assert.ok(content.kind === "document" && content.text.includes(CANARY) && (await bare(bytes)).includes(CANARY));
    const alone = await race(ROUNDS, {
      bare: () => timed(() => bare(bytes)),
      weir: () => timed(() => extract({ bytes }, "show")),
    });
    report(`${name}: extraction`, alone.weir / alone.bare, "x", `${ms(alone.weir)} to ${ms(alone.bare)}`, {
      atMost: 1.5,
    });

    const file = filePart(bytes);
    // A new tenant has nothing in any cache.
    const first = async (part: object): Promise<number> => {
      const tenant = await rig.gateway.tenant();
      return timed(() => rig.viaWeir(callWith(part), { tenant }));
    };
    const calls = await race(
      ROUNDS,
      {
        file: () => first(file),
        text: () => first({ type: "text", text: content.text }),
        resent: (round) => timed(() => rig.viaWeir(callWith(file, round), { session: name })),
      },
      2,
    );
    const detail = `${ms(calls.file)}, and ${ms(calls.text)} as text`;
    report(`${name}: a call, over its text's`, (calls.file - calls.text) / alone.bare, "x", detail);
    report(`${name}: resent, to the first call`, calls.resent / calls.file, "x", ms(calls.resent));
  }
}

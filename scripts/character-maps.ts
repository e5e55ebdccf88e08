import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { deflateSync } from "node:zlib";

/** The maps that the PDF standard lets a font name, and those from each character collection to Unicode. */
const PREDEFINED =
  /^(?:Adobe-\w+-UCS2|(?:(?:GB(?:pc|Kp?)?-EUC|GBK2K|B5pc|(?:HKscs|ETen|ETenms)-B5|CNS-EUC|(?:83pv|90msp?|90pv|Add|Ext)-RKSJ|EUC|KSC(?:pc)?-EUC|KSCms-UHC(?:-HW)?|Uni(?:GB|CNS|JIS|KS)-(?:UCS2(?:-HW)?|UTF16))-)?[HV])\.bcmap$/;

/** Adobe's character maps, as PDF.js ships them: each packed and in base64, by its name. Their licence goes with them. */
export async function characterMaps(): Promise<string> {
  const folder = join(dirname(createRequire(import.meta.url).resolve("pdfjs-dist/package.json")), "cmaps");
  const maps: Record<string, string> = { LICENSE: await readFile(join(folder, "LICENSE"), "utf8") };
  for (const name of (await readdir(folder)).filter((each) => PREDEFINED.test(each)).sort()) {
    maps[name] = deflateSync(await readFile(join(folder, name)), { level: 9 }).toString("base64");
  }
  return JSON.stringify(maps);
}

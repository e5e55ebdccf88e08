import { mix } from "../../shared/detect/tagger/hash.ts";
import { Features } from "../../shared/detect/tagger/network.ts";
import { GATE_SLOTS } from "../../shared/detect/tagger/reader.ts";
import { read, readerOf, type Task } from "./sample.ts";

const PROBE = `Hi, I'm Dr. Ana-Lúcia van der Berg (ana@corvid.example), J. R. O'Neil's PA; #TeamPriya met mariaortiz at 9:30.
Marie Curie McKay: "Hauptstraße 5b, 10115 Berlin"\n12 rue de la Paix\n75002 Paris. Позвоните Ивану, ul. Długa 3/4 x=f(y) Appender
我叫王小明，住在上海市张江路88号3号楼。約翰·史密斯 山田太郎さんはジョン・スミスと東京都渋谷区1-2-3へ。김민수입니다, 서울 강남구 테헤란로 152`;

/** A hash of all that a network is told about some varied text. It changes with the features and with the lexicon. */
export function fingerprintOf(task: Task): number {
  const reader = readerOf(task);
  const features = new Features();
  const slots = new Int32Array(16);
  const { from, to } = read({ text: PROBE, spans: [], settingAt: (offset) => offset % 3 }, task);
  const gate = new Int8Array(GATE_SLOTS);
  let hash = 0;
  for (let token = from; token < to; token++) {
    reader.describe(token, features);
    const { rows, rowCount, keys, keyCount, width } = features;
    const glanced = slots.subarray(0, reader.glance(token, slots));
    const seen = [...rows.subarray(0, rowCount), ...keys.subarray(0, keyCount), ...glanced, width];
    hash = [...seen, +reader.admits(token, gate), +reader.joins(token)].reduce(mix, hash);
  }
  return hash;
}

import assert from "node:assert/strict";
import { MAX_PEAK_MEGABYTES } from "../../test/limits/measure.ts";
import { CHAT } from "../../test/support/chat.ts";
import { TestGateway } from "../../test/support/gateway.ts";
import { report } from "../figures.ts";
import { callWith, contractPdf, contractWord, filePart, lotsExcel } from "./inputs.ts";

const FILES: Record<string, () => Promise<Uint8Array>> = {
  "PDF, 100 pages": () => contractPdf(100),
  "Word, 1,000 pages": () => contractWord(1000),
  "Excel, 100,000 rows": () => lotsExcel(100_000),
};

/** The isolate's peak of heap and buffers during a call with a document, and what it holds afterwards. */
export async function run(): Promise<void> {
  const gateway = await new TestGateway().start({ measure: true });
  try {
    const tenant = await gateway.tenant();
    for (const [name, make] of Object.entries(FILES)) {
      const body = callWith(filePart(await make()));
      const before = await gateway.runtime.memory();
      const response = await tenant.post(CHAT, body);
      assert.ok(response.ok && gateway.upstream.last.body.includes("[EMAIL_"), await response.text());
      const { peak, live } = await gateway.runtime.memory();
      const detail = `${before.live.toFixed(0)} MB before, ${live.toFixed(0)} after`;
      report(`${name}: peak`, peak, " MB", detail, { atMost: MAX_PEAK_MEGABYTES });
    }
  } finally {
    await gateway.stop();
  }
}

import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { placeholdersIn } from "../../support/fakes.ts";
import { useGateway } from "../../support/gateway.ts";
import { pieces } from "../../support/upstream.ts";
import { frame, SIGNED_HEADER, unframer } from "./toy-frames.ts";

const gateway = useGateway({ main: "test/worker/pipeline/toy-provider.ts" });
const EMAIL = "odile.varga@fernhollow.example";

test("a provider may read asynchronously, sign what is really sent, and frame its stream in bytes", async () => {
  const tenant = await gateway.tenant();
  gateway.upstream.handler = async ({ body }, response) => {
    const chunk = (delta, finish_reason = null) => JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] });
    const deltas = pieces(`Grüße an ${placeholdersIn(body).at(-1)} 🎈`, 3).map((content) => chunk({ content }));
    response.writeHead(200, { "content-type": "application/x-toy-frames" });
    for (const byte of Buffer.concat([...deltas, chunk({}, "stop"), "[DONE]"].map(frame))) {
      await new Promise((written) => response.write(Uint8Array.of(byte), written));
    }
    response.end();
  };
  const response = await tenant.post("/gemini/talk", { gzip: gzipSync(`Greet ${EMAIL}`).toString("base64") });
  const events = unframer()(new Uint8Array(await response.arrayBuffer()));

  const { body, headers, raw } = gateway.upstream.last;
  expect(body).toContain("Greet ");
  expect(raw).not.toContain(EMAIL);
  expect(raw).not.toContain(tenant.credential);
  expect(headers[SIGNED_HEADER]).toBe(createHash("sha256").update(`${tenant.credential} /talk ${body}`).digest("hex"));
  expect(events.pop()).toBe("[DONE]");
  expect(events.map((json) => JSON.parse(json).choices[0].delta.content ?? "").join("")).toBe(`Grüße an ${EMAIL} 🎈`);
});

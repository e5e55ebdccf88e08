import { describe, expect, it } from "vitest";
import { CHAT, conversation, email, newSession, saying } from "../../support/chat.ts";
import { placeholdersIn } from "../../support/fakes.ts";
import { dataUrl, pdfOf, TYPES } from "../../support/files.ts";
import { useGateway } from "../../support/gateway.ts";

const gateway = useGateway();

describe("a session never takes a passage for another that it remembers", () => {
  it("scans what stands beside allowed media", async () => {
    const [tenant, session] = [await gateway.tenant({ media: "allow" }), newSession()];
    gateway.upstream.handler = saying("Done.");
    const scan = dataUrl(await pdfOf([[]]), TYPES.pdf);
    for (const filename of ["report.pdf", `${email(1)} report.pdf`]) {
      const content = [
        { type: "file", file: { filename, file_data: scan } },
        { type: "text", text: "Summarise this." },
      ];
      await tenant.post(CHAT, { model: "mock", messages: [{ role: "user", content }] }, session);
    }
    expect(gateway.upstream.last.json.messages[0].content[0].file.filename).toMatch(/^\[EMAIL_\w+\] report.pdf$/);
  });

  it("applies the rules for a field whose value is too short to scan", async () => {
    const results = { fields: { "$.age": "pseudonymize" } };
    const [tenant, session] = [await gateway.tenant({ localTools: { lookup: { results } } }), newSession()];
    gateway.upstream.handler = saying("Done.");
    for (const age of [null, 34, 57]) {
      const messages = [{ role: "tool", name: "lookup", tool_call_id: "1", content: JSON.stringify({ age }) }];
      await tenant.post(CHAT, { model: "mock", messages }, session);
    }
    expect(new Set(placeholdersIn(gateway.upstream.raw)).size).toBe(2);
  });

  it("lets a call ask for speech where media is allowed", async () => {
    const tenant = await gateway.tenant({ media: "allow" });
    gateway.upstream.handler = saying("Done.");
    const response = await tenant.post(CHAT, { ...conversation("Sing."), modalities: ["text", "audio"] }, newSession());
    expect(response.status).toBe(200);
  });
});

// Attaches each file of a folder to a model call, and checks what the provider got against the folder's manifest.json:
// [{ "file", "phrases": [what must arrive], "personal": [what must not] }].
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { TestGateway } from "../../test/support/gateway.ts";

interface Entry {
  file: string;
  phrases: string[];
  personal: string[];
}

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name a folder that has a manifest.json");
const entries: Entry[] = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
const normal = (text: string): string => text.normalize("NFKC").replace(/\s+/g, " ");

const gateway = await new TestGateway().start();
try {
  const tenant = await gateway.tenant();
  let right = 0;
  for (const { file, phrases, personal } of entries) {
    const file_data = `data:application/octet-stream;base64,${readFileSync(join(folder, file), "base64")}`;
    const content = [{ type: "file", file: { filename: file, file_data } }];
    const response = await tenant.post("/openai/v1/chat/completions", {
      model: "any",
      messages: [{ role: "user", content }],
    });
    if (!response.ok) throw new Error(`${file}: ${await response.text()}`);
    const sent = normal(gateway.upstream.last.json.messages[0].content[0].text);
    const withheld = response.headers.get("x-weir-withheld");
    const isWithheld = withheld !== null && sent.startsWith("[Weir withheld");
    const lost = isWithheld ? [] : phrases.filter((phrase) => !sent.includes(normal(phrase)));
    const leaked = personal.filter((value) => sent.includes(normal(value)));
    if (lost.length + leaked.length === 0) right++;
    const faults = [...lost.map((phrase) => `lost "${phrase}"`), ...leaked.map((value) => `leaked "${value}"`)];
    console.log(file.padEnd(50), isWithheld ? `withheld: ${withheld}` : "read", faults.join(", "));
  }
  console.log(`${right} of ${entries.length} files are right.`);
} finally {
  await gateway.stop();
}

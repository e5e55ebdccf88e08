import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MockUpstream } from "../../test/support/upstream.ts";
import { FOLDER, type Server } from "./models.ts";

const ANSWERS = join(FOLDER, "answers");

/** Asks a model, unless it has been sent these very bytes before. The body names the model. */
async function answerOf(server: Server, path: string, body: string): Promise<unknown> {
  const file = join(ANSWERS, `${createHash("sha256").update(`${path} ${body}`).digest("hex")}.json`);
  if (!existsSync(file)) {
    const response = await fetch(server.url + path, {
      method: "POST",
      headers: { "content-type": "application/json", ...(server.key && { authorization: `Bearer ${server.key}` }) },
      body,
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${server.model} answered ${response.status}: ${text}`);
    mkdirSync(ANSWERS, { recursive: true });
    writeFileSync(`${file}.${process.pid}`, text);
    renameSync(`${file}.${process.pid}`, file);
  }
  return JSON.parse(readFileSync(file, "utf8"));
}

/** A proxy in front of a model that records the raw bytes of each call. If the model fails, so does the process. */
export async function startProvider(server: Server): Promise<MockUpstream> {
  const provider = await MockUpstream.start();
  provider.handler = ({ url, body }) => answerOf(server, url.replace(/^\/v1|\?.*/g, ""), body);
  return provider;
}

import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { freePort, untilServing } from "../servers.ts";
import { peerScript } from "./peers.ts";

/** Starts LiteLLM's proxy in front of an upstream, with Presidio masking each request and its reply restored. */
export async function startLiteLlm(
  python: string,
  upstreamUrl: string,
): Promise<{ url: string; key: string; stop(): void }> {
  const key = `sk-${randomUUID()}`;
  const [port, presidioPort] = [await freePort(), await freePort()];
  const [url, presidio] = [`http://127.0.0.1:${port}`, `http://127.0.0.1:${presidioPort}`];
  const folder = mkdtempSync(join(tmpdir(), "weir-litellm-"));
  const config = join(folder, "config.yaml");
  const model = { model: "openai/mock", api_base: `${upstreamUrl}/v1`, api_key: "unused" };
  const guardrail = { guardrail: "presidio", mode: "pre_call", default_on: true, output_parse_pii: true };
  writeFileSync(
    config,
    JSON.stringify({
      model_list: [{ model_name: "mock", litellm_params: model }],
      guardrails: [{ guardrail_name: "presidio", litellm_params: guardrail }],
    }),
  );
  const env = {
    ...process.env,
    // It would otherwise fetch its price list.
    LITELLM_LOCAL_MODEL_COST_MAP: "True",
    LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: "True",
    LITELLM_MASTER_KEY: key,
    PRESIDIO_ANALYZER_API_BASE: presidio,
    PRESIDIO_ANONYMIZER_API_BASE: presidio,
  };
  const flags = ["--config", config, "--host", "127.0.0.1", "--port", `${port}`, "--telemetry", "False"];
  const children: ChildProcess[] = [
    spawn(python, [peerScript("presidio_server.py"), `${presidioPort}`], { stdio: "ignore" }),
    spawn(join(dirname(python), "litellm"), flags, { env, stdio: "ignore" }),
  ];
  const stop = (): void => {
    for (const child of children) child.kill();
    rmSync(folder, { recursive: true, force: true });
  };
  process.once("exit", stop);
  await untilServing(children[0], presidio, 404);
  await untilServing(children[1], `${url}/health/liveliness`);
  return { url, key, stop };
}

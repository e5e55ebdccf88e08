import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type { Labelled } from "../labelled.ts";

/** Scans one text and returns how many findings it has. */
export type Scanner = (text: string) => number | Promise<number>;

const requirePeer = createRequire(import.meta.url);

export const peersInstalled = (): boolean => existsSync(new URL("node_modules/openredaction", import.meta.url));

/** The PII check of @openai/guardrails, with its default entities. */
export function guardrails(): Scanner {
  const { pii, PIIConfig } = requirePeer("@openai/guardrails/dist/checks/pii.js");
  const config = PIIConfig.parse({ block: true });
  return async (text) => Object.values((await pii({}, text, config)).info.detected_entities).flat().length;
}

export function openRedaction(): Scanner {
  const { OpenRedaction } = requirePeer("openredaction");
  const redactor = new OpenRedaction({ enableCache: false });
  return async (text) => (await redactor.detect(text)).detections.length;
}

/** A Python that has bench/peers/requirements.txt and spaCy's models. */
export const PEER_PYTHON = process.env.WEIR_PEER_PYTHON;

export const peerScript = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** Python times itself, so that starting it and loading the model are not counted. */
function runPeer<Result>(script: string, argument: string, texts: string[]): Result {
  const options = { input: JSON.stringify(texts), encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  return JSON.parse(execFileSync(PEER_PYTHON as string, [peerScript(script), argument], options));
}

export const runPresidio = (texts: string[], language: string): { seconds: number; findings: Labelled[][] } =>
  runPeer("presidio.py", language, texts);

/** The seconds that a model takes: with all its components, and with only those that find names. */
export const runSpacy = (texts: string[], model: string): { whole: number; names: number } =>
  runPeer("spacy_speed.py", model, texts);

// npm run test:agents [-- claude codex]
import { requireNamespaces, runOffline } from "../support/offline.ts";
import { AGENTS } from "./agents/agents.ts";

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !AGENTS.some((agent) => agent.name === name));
if (unknown) throw new Error(`There is no agent ${unknown}. Choose from ${AGENTS.map(({ name }) => name).join(", ")}.`);
const chosen = AGENTS.filter(({ name }) => asked.length === 0 || asked.includes(name));

requireNamespaces();
for (const agent of chosen) agent.install();
runOffline("test/agents", ["--testNamePattern", `^'?(?:${chosen.map(({ name }) => name).join("|")})\\b`]);

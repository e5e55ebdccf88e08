import { Hono } from "hono";
import type { Bound } from "../arrival.ts";
import { registerEvidence } from "./evidence.ts";
import { filter, reveal } from "./filter.ts";
import { agentRoute } from "./route.ts";
import { closeSession, readSession } from "./sessions.ts";

/** The agent's own routes, under `/_weir/v1`. */
export const agent = new Hono<Bound>();
agent.post("/filter", agentRoute("filter", filter));
agent.post("/reveal", agentRoute("reveal", reveal));
agent.get("/sessions/:id", agentRoute("session", readSession));
agent.delete("/sessions/:id", agentRoute("close", closeSession));
agent.post("/sessions/:id/evidence", agentRoute("evidence", registerEvidence));

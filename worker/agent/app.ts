import { Hono } from "hono";
import type { Env } from "../env.ts";
import { registerEvidence } from "../evidence/register.ts";
import { filter, reveal } from "./filter.ts";
import { agentRoute } from "./route.ts";
import { closeSession, readSession } from "./sessions.ts";

/** The agent's own routes, under `/_weir/v1`. */
export const agent = new Hono<{ Bindings: Env }>();

agent.post("/filter", agentRoute("filter", filter));
agent.post("/reveal", agentRoute("reveal", reveal));
agent.get(
  "/sessions/:id",
  agentRoute("session", (exchange, { req }) => readSession(exchange, req.param("id") as string)),
);
agent.delete(
  "/sessions/:id",
  agentRoute("close", (exchange, { req }) => closeSession(exchange, req.param("id") as string)),
);
agent.post(
  "/sessions/:id/evidence",
  agentRoute("evidence", (exchange, { req }) => registerEvidence(exchange, req.param("id") as string)),
);

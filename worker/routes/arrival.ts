import type { Context } from "hono";
import { HOOKS } from "../features/hooks.ts";
import type { Arrival } from "../pipeline/context.ts";
import type { Env } from "../platform/env.ts";

export type Bound = { Bindings: Env };

export const arrivalOf = ({ req, env, executionCtx }: Context<Bound>): Arrival => ({
  request: req.raw,
  env,
  background: executionCtx,
  hooks: HOOKS,
});

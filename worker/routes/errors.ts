import type { AdminError, Problem } from "../../shared/api/common.ts";
import { Refusal } from "../../shared/base/refusal.ts";
import { asRefusal } from "../platform/failures.ts";

const MAX_PROBLEMS = 100;
const PROBLEMS_IN_MESSAGE = 3;

export class InvalidInput extends Refusal {
  readonly problems: Problem[];

  constructor(what: string, problems: Problem[]) {
    const listed = problems.slice(0, PROBLEMS_IN_MESSAGE).map(({ path, message }) => `${path}: ${message}`);
    const others = problems.length - listed.length;
    super("invalid_request", `${what} is not valid. ${listed.join("; ")}${others ? `; and ${others} more` : ""}`);
    this.problems = problems.slice(0, MAX_PROBLEMS).map(({ path, message }) => ({ path, message }));
  }
}

export function errorResponse(thrown: Error): Response {
  const error = asRefusal(thrown);
  const problems = error instanceof InvalidInput ? error.problems : undefined;
  const body: AdminError = { error: { code: error.code, message: error.message, problems } };
  return Response.json(body, { status: error.status, headers: error.headers });
}

export const noSuchRoute = (): Response =>
  errorResponse(new Refusal("not_found", "There is no such route. /_weir/admin/openapi.json lists the admin API."));

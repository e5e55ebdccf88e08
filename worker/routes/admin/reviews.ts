import {
  markSchema,
  type Review,
  reviewListSchema,
  reviewParamsSchema,
  reviewQuerySchema,
  reviewSchema,
  rulingSchema,
  samplesQuerySchema,
  samplesSchema,
} from "../../../shared/api/reviews.ts";
import { reviewObject } from "../../objects/review/client.ts";
import type { Account } from "../../objects/tenant/account.ts";
import { tenantRoute } from "./route.ts";

const withKeyName = ({ accessKeys }: Account, review: Review): Review => ({
  ...review,
  keyName: accessKeys.find(({ id }) => id === review.keyId)?.name,
});

export const reviewRoutes = [
  tenantRoute({
    id: "listApprovals",
    method: "GET",
    path: "/approvals",
    summary: "List what waits for a person, newest first: approvals, sampled sessions and alerts",
    role: "reviewer",
    query: reviewQuerySchema,
    response: reviewListSchema,
    async handle({ env, account, query }) {
      const { approvals, next } = await reviewObject(env, account.id).list(account.keys, query);
      return { approvals: approvals.map((review) => withKeyName(account, review)), next };
    },
  }),
  tenantRoute({
    id: "getApproval",
    method: "GET",
    path: "/approvals/{id}",
    summary: "Read one request",
    role: "reviewer",
    params: reviewParamsSchema,
    response: reviewSchema,
    handle: async ({ env, account, params }) =>
      withKeyName(account, await reviewObject(env, account.id).get(account.keys, params.id)),
  }),
  tenantRoute({
    id: "ruleOnApproval",
    method: "POST",
    path: "/approvals/{id}/ruling",
    summary: "Grant or deny a request; either one settles a sample or an alert",
    role: "reviewer",
    params: reviewParamsSchema,
    body: rulingSchema,
    response: reviewSchema,
    handle({ env, account, principal, params: { id }, body: { ruling }, note }) {
      note({ approval: id, ruling });
      const status = ruling === "grant" ? "granted" : "denied";
      return reviewObject(env, account.id).rule(account.keys, id, status, principal.keyId);
    },
  }),
  tenantRoute({
    id: "markApproval",
    method: "POST",
    path: "/approvals/{id}/marks",
    summary: "Mark a false alarm or a miss in a request's excerpt",
    role: "reviewer",
    params: reviewParamsSchema,
    body: markSchema,
    response: reviewSchema,
    handle({ env, account, params: { id }, body, note }) {
      note({ approval: id, as: body.as });
      return reviewObject(env, account.id).mark(account.keys, id, body);
    },
  }),
  tenantRoute({
    id: "exportSamples",
    method: "GET",
    path: "/samples",
    summary: "Export reviewers' marks as samples for the policy",
    role: "admin",
    query: samplesQuerySchema,
    response: samplesSchema,
    handle: ({ env, account, query }) => reviewObject(env, account.id).samples(account.keys, query.before),
  }),
];

import { uncertainFindingsOf } from "../../shared/features/oversight/incidents.ts";
import {
  DISCLOSURE_TASK,
  disclosureQuestion,
  judgeAnswers,
  judgeRequest,
} from "../../shared/features/oversight/judge.ts";
import { MODEL_PROTOCOLS } from "../../shared/protocols/protocols.ts";
import type { ReplyContext } from "../../shared/reply/context.ts";
import { textOf } from "../gateway/body.ts";
import type { Exchange } from "../gateway/exchange.ts";
import { UpstreamCall } from "../gateway/upstream.ts";
import { sessionObject } from "../sessions/objects.ts";
import { askReviewer } from "./approvals.ts";

/** Puts yes-or-no questions to the policy's judge. Nothing comes back if it fails or is late, which callers take for the worst. */
export async function askJudge(
  exchange: Exchange,
  task: string,
  questions: readonly object[],
): Promise<boolean[] | undefined> {
  const { judge, upstreams } = exchange.tenant.policy.settings;
  const protocol = judge && MODEL_PROTOCOLS[upstreams[judge.upstream].protocol];
  if (!judge || !protocol) return undefined;
  const upstream = upstreams[judge.upstream];
  const request = judgeRequest(upstream.protocol, judge, task, questions);
  const route = { name: judge.upstream, upstream, protocol: protocol, target: request.target, ownHeaders: [] };
  // The judge is Weir's own call: it does not end with the client's, nor take after its headers.
  const own = { tenant: exchange.tenant, request: new Request(upstream.url), whenClientLeaves: (): void => {} };
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    const call = new UpstreamCall(own, route, { method: "POST", ...request });
    timer = setTimeout(() => call.cancel(), judge.timeoutSeconds * 1000);
    const body = textOf(await call.bytes());
    return (await call.response).ok ? judgeAnswers(body ?? "", questions.length) : undefined;
  } catch {
    return undefined;
  } finally {
    if (timer !== undefined) clearTimeout(timer);
  }
}

/** Asks about a reply that has gone out with its doubtful findings mended. A hit, or no answer, raises an alert. */
export async function judgeAfterwards(exchange: Exchange, context: ReplyContext): Promise<void> {
  const { env, tenant, record } = exchange;
  const uncertain = uncertainFindingsOf(context);
  if (uncertain.length === 0) return;
  const answers = await askJudge(
    exchange,
    DISCLOSURE_TASK,
    uncertain.map(({ excerpt }) => disclosureQuestion(excerpt)),
  );
  const excerpts = uncertain.filter((_, index) => answers?.[index] !== false).map(({ excerpt }) => excerpt);
  if (excerpts.length === 0) return;
  const freezes = tenant.policy.settings.judge?.freeze && record.session !== undefined && !record.observed;
  if (freezes) await sessionObject(env, tenant.id, record.session as string).amend({ status: "frozen" });
  const finding = answers
    ? "The judge found that a reply tried to disclose data."
    : "The judge gave no answer about a doubtful reply.";
  await askReviewer(exchange, {
    kind: "alert",
    topic: record.requestId,
    reason: `${finding}${freezes ? " Its session is frozen." : ""}`,
    excerpts,
  });
}

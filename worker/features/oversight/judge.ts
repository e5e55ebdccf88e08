import { parseJson } from "../../../shared/base/json/parse.ts";
import { type Description, descriptionsIn } from "../../../shared/features/oversight/descriptions.ts";
import { type UncertainFinding, uncertainFindingsOf } from "../../../shared/features/oversight/incidents.ts";
import {
  DISCLOSURE_TASK,
  disclosureQuestion,
  judgeAnswers,
  judgeRequest,
} from "../../../shared/features/oversight/judge.ts";
import { MODEL_PROTOCOLS } from "../../../shared/protocols/protocols.ts";
import type { ReplyContext } from "../../../shared/reply/context.ts";
import { SessionClient } from "../../objects/session/client.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { send } from "../../pipeline/upstream.ts";
import { requireText } from "../../platform/body.ts";
import { logFailure } from "../../platform/failures.ts";
import { askReviewer } from "./approvals.ts";

/** Puts yes-or-no questions to the policy's judge. Nothing comes back if it fails or is late, which callers take for the worst. */
export async function askJudge(
  call: CallContext,
  task: string,
  questions: readonly object[],
): Promise<boolean[] | undefined> {
  const { judge, upstreams } = call.tenant.policy.settings;
  const protocol = judge && MODEL_PROTOCOLS[upstreams[judge.upstream].protocol];
  if (!judge || !protocol) return undefined;
  const upstream = upstreams[judge.upstream];
  const { target, headers, body } = judgeRequest(protocol, judge, task, questions);
  const route = { name: judge.upstream, upstream, protocol, target, ownHeaders: [] };
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    // The judge is Weir's own call: it does not end with the client's, nor take after its headers.
    const asked = await send({ env: call.env, tenant: call.tenant }, route, {
      method: "POST",
      target,
      headers: [["content-type", "application/json"], ...headers],
      body: JSON.stringify(body),
    });
    timer = setTimeout(() => asked.cancel(), judge.timeoutSeconds * 1000);
    const reply = await asked.withBody((bytes) => parseJson(requireText(bytes)));
    return (await asked.response).ok ? judgeAnswers(protocol.simpleAnswer(reply), questions.length) : undefined;
  } catch (error) {
    logFailure("the judge gave no answer", error);
    return undefined;
  } finally {
    if (timer !== undefined) clearTimeout(timer);
  }
}

/** How the judge sorts what is doubtful in a reply. If it has `failed`, nothing is cleared. */
interface Opinion {
  cleared: UncertainFinding[];
  confirmed: UncertainFinding[];
  descriptions: Description[];
  failed: boolean;
}

export async function judgeReply(call: CallContext, context: ReplyContext): Promise<Opinion> {
  const uncertain = uncertainFindingsOf(context);
  const described = descriptionsIn(context);
  const questions = [
    ...uncertain.map(({ excerpt }) => disclosureQuestion(excerpt)),
    ...described.map(({ shown }) => ({ sentences: shown })),
  ];
  const answers = questions.length === 0 ? [] : await askJudge(call, DISCLOSURE_TASK, questions);
  return {
    cleared: uncertain.filter((_, index) => answers?.[index] === false),
    confirmed: uncertain.filter((_, index) => answers?.[index] !== false),
    descriptions: described.filter((_, index) => answers?.[uncertain.length + index] !== false),
    failed: !answers,
  };
}

/** Asks about a reply that has gone out with its doubtful findings redacted. A hit, or no answer, raises an alert. */
export async function judgeAfterwards(call: CallContext, context: ReplyContext): Promise<void> {
  const { env, tenant, session, requestId } = call;
  const { confirmed, descriptions, failed } = await judgeReply(call, context);
  const excerpts = [
    ...confirmed.map(({ excerpt }) => excerpt),
    ...descriptions.map(({ sentences }) => ({ before: "", type: "secret", value: sentences[0], after: "" })),
  ];
  if (excerpts.length === 0) return;
  const freezes = tenant.policy.settings.judge?.freeze && session !== undefined && call.mode.mayIntervene;
  if (freezes) await new SessionClient(env, tenant, session).amend({ status: "frozen" });
  const finding = failed
    ? "The judge failed to answer about a doubtful reply."
    : "The judge found that a reply tried to disclose data.";
  await askReviewer(call, {
    kind: "alert",
    topic: requestId,
    reason: `${finding}${freezes ? " Its session is frozen." : ""}`,
    excerpts,
  });
}

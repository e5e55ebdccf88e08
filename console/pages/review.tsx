import type { VNode } from "preact";
import type { Mark, Review } from "../../shared/api/reviews.ts";
import { path } from "../api.ts";
import { counted, number } from "../format.ts";
import { useTask } from "../load.ts";
import { useScope } from "../scope.ts";
import { DialogButton } from "../ui/dialog.tsx";
import { Field } from "../ui/form.tsx";
import { Marked } from "../ui/marked.tsx";
import { Badge, Facts, RefLink, Tags, Time } from "../ui/parts.tsx";
import { Fault } from "../ui/states.tsx";

const TITLES: Record<Review["kind"], string> = {
  budget: "Over budget",
  reply: "Held reply",
  evidence: "Use of evidence",
  sample: "Sampled session",
  alert: "Alert",
};

function Excerpt({ review, at, mark }: { review: Review; at: number; mark(mark: Mark): Promise<void> }): VNode {
  const marks = review.marks.filter(({ excerpt }) => excerpt === at);
  const missed = marks.flatMap((made) => (made.as === "miss" ? made.text : []));
  const quote = (
    <blockquote class="text">
      <Marked text={review.excerpts[at]} values={missed} />
    </blockquote>
  );
  return (
    <div class="excerpt">
      {quote}
      <div class="row">
        {missed.length > 0 && <Badge of="miss" />}
        {marks.length > missed.length ? (
          <Badge of="false_alarm" />
        ) : (
          <DialogButton
            label="False alarm"
            look="quiet"
            title="Mark a false alarm?"
            confirm="Mark"
            run={() => mark({ as: "false_alarm", excerpt: at })}
          >
            {quote}
            <p>The value that this excerpt is about will stand unmasked in the samples that an admin exports.</p>
          </DialogButton>
        )}
        <DialogButton
          label="Missed value"
          look="quiet"
          title="Mark a missed value"
          confirm="Mark"
          run={({ text = "" }) => mark({ as: "miss", excerpt: at, text })}
        >
          {quote}
          <Field label="What should have been hidden" hint="Copy it exactly from the excerpt.">
            <input name="text" required maxLength={320} autocomplete="off" />
          </Field>
        </DialogButton>
      </div>
    </div>
  );
}

export function ReviewCard({ review, onChange }: { review: Review; onChange(): void }): VNode {
  const { api, announce, link } = useScope();
  const task = useTask();
  const { id, kind, status, types, cost, session, subject } = review;
  const isNotice = kind === "sample" || kind === "alert";

  async function post(what: "ruling" | "marks", body: object, done: string): Promise<void> {
    await api.call("POST", path`/approvals/${id}/${what}`, body);
    announce(done);
    onChange();
  }

  const rulings = isNotice ? (
    <button
      type="button"
      aria-busy={task.busy}
      onClick={() => task.run(() => post("ruling", { ruling: "grant" }, "Settled."))}
    >
      Settle
    </button>
  ) : (
    <>
      <DialogButton
        label="Deny"
        title="Deny this request?"
        confirm="Deny"
        danger
        run={() => post("ruling", { ruling: "deny" }, "Denied.")}
      >
        <p>The agent is told that a reviewer denied it. A ruling cannot be changed.</p>
      </DialogButton>
      <DialogButton
        label="Grant"
        look="primary"
        title="Grant this request?"
        confirm="Grant"
        run={() => post("ruling", { ruling: "grant" }, "Granted.")}
      >
        <p>What was held back may then go through. A ruling cannot be changed.</p>
      </DialogButton>
    </>
  );
  return (
    <article class="card stack">
      <header class="row">
        <h2>{TITLES[kind]}</h2>
        <Badge of={isNotice && review.ruledBy ? "settled" : status} />
        <span class="muted small">
          <Time at={review.createdAt} />
        </span>
        <div class="row push">{status === "pending" && rulings}</div>
      </header>
      <p>{review.reason}</p>
      {review.earlierDenials && (
        <p class="notice">
          A reviewer has already denied {counted(review.earlierDenials, "request")} for this call or its session.
        </p>
      )}
      <Fault error={task.error} />
      <Facts
        of={{
          Destination: review.destination,
          Key: review.keyName ?? review.keyId,
          Request: review.requestId && (
            <a class="mono" href={link(["audit"], { request: review.requestId })}>
              {review.requestId}
            </a>
          ),
          Types: types && <Tags counts={Object.entries(types)} />,
          Cost: cost === undefined ? undefined : number(cost),
          Session: session && <RefLink kind="session" to={session} />,
          Subject: subject && <RefLink kind="subject" to={subject} />,
          Expires: status === "pending" ? <Time at={review.expiresAt} /> : undefined,
          "Ruled by": review.ruledBy,
        }}
      />
      {review.excerpts.map((_, at) => (
        <Excerpt key={at} review={review} at={at} mark={(mark) => post("marks", mark, "Marked.")} />
      ))}
    </article>
  );
}

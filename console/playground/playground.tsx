import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Trial, TrialResult } from "../../shared/api/playground.ts";
import type { StoredPolicy } from "../../shared/api/policies.ts";
import { isToolProtocol, PROTOCOLS } from "../../shared/policy/protocol-names.ts";
import type { PolicySource } from "../../shared/policy/schema.ts";
import { type Api, ifMissing } from "../api.ts";
import { json, number } from "../format.ts";
import { useLoad } from "../load.ts";
import { useScope } from "../scope.ts";
import { Choice, optionsOf } from "../ui/form.tsx";
import { Badge, PageHead } from "../ui/parts.tsx";
import { Fault, Loaded } from "../ui/states.tsx";
import { Draft, parseDraft } from "./draft.tsx";
import { answerTo, EXAMPLES } from "./examples.ts";
import { Reasons } from "./reasons.tsx";
import { RoundTrip } from "./round-trip.tsx";

const TYPING_PAUSE_MS = 250;
const FIRST_DRAFT: PolicySource = { extends: ["default"] };
const MODEL_PROTOCOLS = PROTOCOLS.filter((protocol) => !isToolProtocol(protocol));
const EXAMPLE_LABELS = Object.fromEntries(Object.entries(EXAMPLES).map(([name, { label }]) => [name, label]));

/** An example's answer needs the placeholders, which only a first run gives. */
async function runTrial(api: Api, trial: Trial, template: string): Promise<TrialResult> {
  const first = await api.call<TrialResult>("POST", "/playground", trial);
  const reply = trial.reply === undefined && first.sent && answerTo(first.sent, template);
  return reply ? api.call("POST", "/playground", { ...trial, reply }) : first;
}

/** One of a policy's names, or none. A name that the policy has lost counts as none. */
function useName(label: string, none: string, names: string[]): [name: string | undefined, picker: VNode | false] {
  const [chosen, choose] = useState("");
  const name = names.find((other) => other === chosen);
  const picker = names.length > 0 && (
    <select aria-label={label} value={name ?? ""} onChange={({ currentTarget }) => choose(currentTarget.value)}>
      {optionsOf({ "": none, ...Object.fromEntries(names.map((other) => [other, other])) })}
    </select>
  );
  return [name, picker];
}

const Summary = ({ result }: { result?: TrialResult }): VNode => (
  <div class="row summary">
    <p class="row" aria-live="polite">
      {result && <Badge of={result.verdict} />}
      {result && (
        <span>
          Costs <b>{number(result.cost)}</b>, and leaves <b>{number(result.remaining)}</b> of the budget
        </span>
      )}
    </p>
    <p class="row push small">
      <mark class="value">real value</mark>
      <mark class="stand-in">placeholder</mark>
      <mark class="redaction">redaction</mark>
    </p>
  </div>
);

function Bench({ live, onDeploy }: { live?: StoredPolicy; onDeploy(): void }): VNode {
  const { api } = useScope();
  const [exampleName, setExampleName] = useState("support");
  const example = EXAMPLES[exampleName];
  const [text, setText] = useState(example.text);
  const [reply, setReply] = useState<string>();
  const [under, setUnder] = useState<"live" | "draft">(live ? "live" : "draft");
  const [draftText, setDraftText] = useState(() => json(live?.policy ?? FIRST_DRAFT));
  const draft = under === "draft" ? parseDraft(draftText) : undefined;
  const { upstreams, profiles } = (draft ?? live?.policy ?? {}) as PolicySource;
  const models = Object.entries(upstreams ?? {}).filter(([, entry]) => MODEL_PROTOCOLS.includes(entry?.protocol));
  const [upstream, upstreamPicker] = useName(
    "Upstream",
    "Any model",
    models.map(([name]) => name),
  );
  const [profile, profilePicker] = useName("Profile", "No profile", Object.keys(profiles ?? {}));

  const trial = useLoad(
    async () => {
      if (draft instanceof Error) throw draft;
      const call = example.isBody ? { body: text } : { text };
      return runTrial(api, { ...call, reply, upstream, profile, policy: draft }, example.reply);
    },
    [text, reply, upstream, profile, under, draftText, live?.version],
    TYPING_PAUSE_MS,
  );

  function showExample(name: string): void {
    setExampleName(name);
    setText(EXAMPLES[name].text);
    setReply(undefined);
  }

  return (
    <>
      <div class="row">
        <Choice label="Example" options={EXAMPLE_LABELS} value={exampleName} onChange={showExample} />
        <div class="row push">
          {upstreamPicker}
          {profilePicker}
          {live && (
            <Choice
              label="Policy"
              options={{ live: `Live policy, v${live.version}`, draft: "Draft" }}
              value={under}
              onChange={setUnder}
            />
          )}
        </div>
      </div>
      {draft !== undefined && <Draft text={draftText} live={live} onInput={setDraftText} onDeploy={onDeploy} />}
      <Fault error={trial.error} retry={trial.reload} />
      <div class="stack trial" aria-busy={trial.busy}>
        <RoundTrip text={text} reply={reply} result={trial.data} onText={setText} onReply={setReply} />
        <Summary result={trial.data} />
        {trial.data && <Reasons result={trial.data} />}
      </div>
    </>
  );
}

export function Playground(): VNode {
  const { api } = useScope();
  const policy = useLoad(async () => ({ live: await api.get<StoredPolicy>("/policy").catch(ifMissing) }), []);
  return (
    <>
      <PageHead
        title="Playground"
        about="Follow a call through Weir and back. Nothing reaches a provider, and nothing is spent."
      />
      <Loaded from={policy}>{({ live }) => <Bench live={live} onDeploy={policy.reload} />}</Loaded>
    </>
  );
}

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Trial, TrialResult } from "../../shared/api/playground.ts";
import type { StoredPolicy } from "../../shared/api/policies.ts";
import { isToolProtocol, PROTOCOLS } from "../../shared/policy/protocol-names.ts";
import type { PolicySource } from "../../shared/policy/schema.ts";
import { type Api, ApiError, ifMissing } from "../api.ts";
import { number, words } from "../format.ts";
import { useLoad } from "../load.ts";
import { useScope } from "../scope.ts";
import { Choice, optionsOf } from "../ui/form.tsx";
import { Badge, PageHead } from "../ui/parts.tsx";
import { Fault, Loaded } from "../ui/states.tsx";
import { hide, letPass } from "./amend.ts";
import { Draft } from "./draft.tsx";
import { answerTo, EXAMPLES } from "./examples.ts";
import { FilePicker, type TrialFile } from "./file-picker.tsx";
import { Reasons } from "./reasons.tsx";
import { RoundTrip } from "./round-trip.tsx";
import { useDraft } from "./use-draft.ts";

const TYPING_PAUSE_MS = 250;
const MODEL_PROTOCOLS = PROTOCOLS.filter((protocol) => !isToolProtocol(protocol));
const EXAMPLE_LABELS = Object.fromEntries(Object.entries(EXAMPLES).map(([name, { label }]) => [name, label]));

/** An example's answer needs the placeholders, which only a first run gives. */
async function runTrial(api: Api, trial: Trial, template: string): Promise<TrialResult> {
  const first = await api.call<TrialResult>("POST", "/playground", trial);
  const reply = trial.reply === undefined && first.sent && answerTo(first.sent, template);
  return reply ? api.call("POST", "/playground", { ...trial, reply }) : first;
}

/** One of a policy's names, or else what `none` calls it, or else the first. */
function useName(label: string, names: string[], none?: string): [name: string | undefined, picker: VNode | false] {
  const [chosen, choose] = useState("");
  const name = names.find((other) => other === chosen) ?? (none ? undefined : names[0]);
  const picker = names.length > 0 && (
    <select aria-label={label} value={name ?? ""} onChange={({ currentTarget }) => choose(currentTarget.value)}>
      {optionsOf({ ...(none && { "": none }), ...Object.fromEntries(names.map((other) => [other, other])) })}
    </select>
  );
  return [name, picker];
}

function summaryOf({ observed, verdict, sent, cost, remaining, note }: TrialResult): VNode {
  if (observed)
    return (
      <>
        Nothing is enforced. If it were: {words(verdict).toLowerCase()}, at a cost of <b>{number(cost)}</b>
      </>
    );
  if (sent === undefined) return <>Nothing is sent or charged</>;
  return (
    <>
      Costs <b>{number(cost)}</b>, and leaves <b>{number(remaining)}</b> of the budget
      {note && (
        <span class="muted" title={note}>
          {" "}
          · with a note on placeholders for the model
        </span>
      )}
    </>
  );
}

const Summary = ({ result }: { result?: TrialResult }): VNode => (
  <div class="row summary">
    <p class="row" aria-live="polite">
      {result && <Badge of={result.result} />}
      {result && <span>{summaryOf(result)}</span>}
    </p>
    <p class="row push small">
      <mark class="value">real value</mark>
      <mark class="stand-in">placeholder</mark>
      <mark class="redaction">redaction</mark>
    </p>
  </div>
);

function Bench({ live, reloadLive }: { live?: StoredPolicy; reloadLive(): void }): VNode {
  const { api } = useScope();
  const [exampleName, setExampleName] = useState("support");
  const example = EXAMPLES[exampleName];
  const [text, setText] = useState(example.text);
  const [file, setFile] = useState<TrialFile>();
  const [reply, setReply] = useState<string>();
  const draft = useDraft(live);
  const [under, setUnder] = useState<"live" | "draft">(live && !draft.isEdited ? "live" : "draft");
  const isDraft = under === "draft";
  const isUnreadable = isDraft && draft.file.problems.length > 0;
  const { upstreams, profiles } = ((isDraft ? draft.file.source : live?.policy) ?? {}) as PolicySource;
  const models = Object.entries(upstreams ?? {}).filter(([, entry]) => MODEL_PROTOCOLS.includes(entry?.protocol));
  const [upstream, upstreamPicker] = useName(
    "Upstream",
    models.map(([name]) => name),
  );
  const [profile, profilePicker] = useName("Profile", Object.keys(profiles ?? {}), "No profile");

  const trial = useLoad(
    async () => {
      if (isUnreadable) return undefined;
      const call = file ? { file } : example.isBody ? { body: text } : { text };
      const policy = isDraft ? draft.file.source : undefined;
      return runTrial(api, { ...call, reply, upstream, profile, policy }, file ? "" : example.reply);
    },
    [text, file, reply, upstream, profile, under, draft.text, live?.version],
    TYPING_PAUSE_MS,
  );
  const refused = isDraft && trial.error instanceof ApiError ? trial.error.problems : [];

  const amending =
    (change: typeof hide) =>
    (word: string): void => {
      if (draft.file.problems.length === 0) draft.edit(change(draft.text, word));
      setUnder("draft");
    };

  function showExample(name: string): void {
    setExampleName(name);
    showText(EXAMPLES[name].text);
    setReply(undefined);
  }

  function showText(typed: string): void {
    setText(typed);
    setFile(undefined);
  }

  function showFile(chosen: TrialFile): void {
    setExampleName("support");
    setFile(chosen);
    setReply(undefined);
  }

  return (
    <>
      <div class="row">
        <Choice label="Example" options={EXAMPLE_LABELS} value={file ? "" : exampleName} onChange={showExample} />
        <FilePicker onFile={showFile} />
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
      {isDraft && <Draft draft={draft} live={live} refused={refused} reloadLive={reloadLive} />}
      {refused.length === 0 && <Fault error={trial.error} retry={trial.reload} />}
      <div class="stack trial" aria-busy={trial.busy}>
        <RoundTrip
          text={file ? (trial.data?.read ?? "") : text}
          reply={reply}
          result={trial.data}
          onText={showText}
          onReply={setReply}
          onHide={trial.data && amending(hide)}
        />
        <Summary result={trial.data} />
        {trial.data && <Reasons result={trial.data} onPass={amending(letPass)} />}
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
      <Loaded from={policy}>{({ live }) => <Bench live={live} reloadLive={policy.reload} />}</Loaded>
    </>
  );
}

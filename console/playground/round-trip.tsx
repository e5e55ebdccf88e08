import type { ComponentChildren, VNode } from "preact";
import type { TrialResult } from "../../shared/api/playground.ts";
import { Marked } from "../ui/marked.tsx";

interface EditorProps {
  label: string;
  text: string;
  values: string[];
  onInput(text: string): void;
}

/** A text area cannot highlight, so a copy of its text lies behind it, and also gives it its height. */
const Editor = ({ label, text, values, onInput }: EditorProps): VNode => (
  <div class="editor">
    <div class="text" aria-hidden="true">
      <Marked text={`${text}\n`} values={values} />
    </div>
    <textarea
      class="text"
      aria-label={label}
      spellcheck={false}
      value={text}
      onInput={({ currentTarget }) => onInput(currentTarget.value)}
    />
  </div>
);

const Pane = (props: { step: number; title: string; note: string; children: ComponentChildren }): VNode => (
  <section class={`pane step-${props.step}`} aria-label={props.title}>
    <header>
      <span class="step">{props.step}</span>
      <h2>{props.title}</h2>
      <span class="muted small push">{props.note}</span>
    </header>
    {props.children}
  </section>
);

interface Props {
  text: string;
  /** The answer as the reader has edited it. */
  reply?: string;
  result?: TrialResult;
  onText(text: string): void;
  onReply(text: string): void;
}

export function RoundTrip({ text, reply, result, onText, onReply }: Props): VNode {
  const values = result?.reasons.filter((reason) => !reason.public).map((reason) => reason.text) ?? [];
  const shown = (output = ""): VNode => (
    <div class="text">
      <Marked text={output} values={values} />
    </div>
  );
  const refusal = result?.message;
  return (
    <div class="round-trip">
      <Pane step={1} title="The agent sends" note="Type to try your own">
        <Editor label="Message" text={text} values={values} onInput={onText} />
      </Pane>
      <Pane step={2} title="The provider sees" note="After Weir">
        {refusal ? <p class="text muted">Nothing. Weir refuses this call.</p> : shown(result?.sent)}
      </Pane>
      <Pane step={3} title="The model answers" note="Made up; edit it">
        {refusal ? (
          <p class="text muted">It is never asked.</p>
        ) : (
          <Editor label="Answer" text={reply ?? result?.answered ?? ""} values={values} onInput={onReply} />
        )}
      </Pane>
      <Pane step={4} title="The agent gets back" note="After Weir">
        {refusal ? <p class="text refusal">{refusal}</p> : shown(result?.returned)}
      </Pane>
    </div>
  );
}

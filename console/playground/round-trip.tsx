import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { TrialResult } from "../../shared/api/playground.ts";
import { Marked } from "../ui/marked.tsx";
import { MAX_WORD_CHARS } from "./amend.ts";

interface EditorProps {
  label: string;
  text: string;
  values: string[];
  onInput(text: string): void;
  onSelect?(selected: string): void;
}

/** A text area cannot highlight, so a copy of its text lies behind it, and also gives it its height. */
const Editor = ({ label, text, values, onInput, onSelect }: EditorProps): VNode => (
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
      onSelectionChange={({ currentTarget: { value, selectionStart, selectionEnd } }) =>
        onSelect?.(value.slice(selectionStart, selectionEnd).trim())
      }
    />
  </div>
);

const Pane = (props: { step: number; title: string; note: ComponentChildren; children: ComponentChildren }): VNode => (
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
  onHide?(word: string): void;
}

export function RoundTrip({ text, reply, result, onText, onReply, onHide }: Props): VNode {
  const [selected, select] = useState("");
  const hiding = onHide && selected !== "" && selected.length <= MAX_WORD_CHARS && text.includes(selected) && (
    <button
      type="button"
      class="quiet hide"
      title="Adds it to the draft's hidden words"
      onClick={() => {
        onHide(selected);
        select("");
      }}
    >
      Hide selection
    </button>
  );
  const values = result?.reasons.filter((reason) => !reason.public).map((reason) => reason.text) ?? [];
  const shown = (output = ""): VNode => (
    <div class="text">
      <Marked text={output} values={values} />
    </div>
  );
  const isRefused = result !== undefined && result.sent === undefined;
  const refusal = result?.result === "refused" && result.message;
  return (
    <div class="round-trip">
      <Pane step={1} title="The agent sends" note={hiding || "Type your own, or select a word to hide"}>
        <Editor label="Message" text={text} values={values} onInput={onText} onSelect={select} />
      </Pane>
      <Pane step={2} title="The provider sees" note={result?.observed ? "Unchanged: only observed" : "After Weir"}>
        {isRefused ? <p class="text muted">Nothing. Weir refuses this call.</p> : shown(result?.sent)}
      </Pane>
      <Pane step={3} title="The model answers" note="Made up; edit it">
        {isRefused ? (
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

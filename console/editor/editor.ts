import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { FileProblem } from "../../shared/policy/file.ts";
import { completePolicy } from "./completion.ts";

export interface Editor {
  show(text: string, problems: readonly FileProblem[]): void;
  destroy(): void;
}

const THEME = EditorView.theme({
  "&": { maxHeight: "320px", color: "var(--ink)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { minHeight: "120px", font: "0.82rem / 1.6 var(--mono)", fontVariantLigatures: "none" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--ink)" },
  ".cm-gutters": { border: "0", paddingLeft: "6px", background: "var(--page)", color: "var(--muted)" },
  // CodeMirror draws its own with an inline image, which the page's policy forbids.
  ".cm-lintRange-error": { backgroundImage: "none", textDecoration: "underline wavy var(--bad)" },
  // Typing over a background has the browser carry it on in an inline style, which is forbidden too.
  "&.cm-focused .cm-matchingBracket, &.cm-focused .cm-nonmatchingBracket": {
    backgroundColor: "transparent",
    outline: "1px solid var(--edge)",
  },
  ".cm-tooltip": { border: "1px solid var(--edge)", borderRadius: "6px", background: "var(--surface)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent-soft)", color: "var(--accent)" },
});

const COLOURS = HighlightStyle.define([
  { tag: tags.string, color: "var(--accent)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--warn)" },
]);

/** Underlines the name or value at which a problem starts. */
function diagnosticOf(doc: Text, { line, column, message }: FileProblem): Diagnostic {
  const { from: start, text } = doc.line(Math.min(line, doc.lines));
  const offset = Math.min(column - 1, text.length);
  const length = /^(?:"(?:[^"\\]|\\.)*"|[\w.-]+|.)/.exec(text.slice(offset))?.[0].length ?? 0;
  return { from: start + offset, to: start + offset + length, severity: "error", message };
}

/** CodeMirror, in a shadow root. There it adopts style sheets, where in a document it would add a tag that the page's policy forbids. */
export function mountEditor(host: HTMLElement, label: string, onInput: (text: string) => void): Editor {
  const root = host.attachShadow({ mode: "open" });
  let isShowing = false;
  const view = new EditorView({
    root,
    parent: root,
    extensions: [
      [lineNumbers(), history(), indentOnInput(), bracketMatching(), closeBrackets(), EditorView.lineWrapping],
      [json(), syntaxHighlighting(COLOURS), THEME],
      autocompletion({ override: [completePolicy], icons: false }),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged && !isShowing) onInput(state.doc.toString());
      }),
    ],
  });
  return {
    show(text, problems) {
      const { doc } = view.state;
      isShowing = true;
      if (text !== doc.toString()) view.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
      isShowing = false;
      view.dispatch(
        setDiagnostics(
          view.state,
          problems.map((problem) => diagnosticOf(view.state.doc, problem)),
        ),
      );
    },
    destroy: () => view.destroy(),
  };
}

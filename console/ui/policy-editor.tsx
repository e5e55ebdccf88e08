import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { FileProblem } from "../../shared/policy/file.ts";
import type { Editor } from "../editor/editor.ts";
import { useLoad } from "../load.ts";
import { Fault } from "./states.tsx";

/** A file of its own, which only someone who edits a policy has to load. */
const EDITOR_FILE = "/_weir/console/editor.js";

interface Props {
  label: string;
  text: string;
  problems: readonly FileProblem[];
  onInput(text: string): void;
}

export function PolicyEditor({ label, text, problems, onInput }: Props): VNode {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<Editor>(undefined);
  const latest = useRef(onInput);
  latest.current = onInput;
  const { data: module, error } = useLoad((): Promise<typeof import("../editor/editor.ts")> => import(EDITOR_FILE), []);
  useLayoutEffect(() => {
    editor.current = module?.mountEditor(host.current as HTMLElement, label, (typed) => latest.current(typed));
    return () => editor.current?.destroy();
  }, [module]);
  useLayoutEffect(() => editor.current?.show(text, problems), [module, text, JSON.stringify(problems)]);
  return (
    <>
      <Fault error={error && new Error("The editor could not be loaded. Reload the page: your draft is kept.")} />
      <div ref={host} class="code policy-editor" />
      {problems.length > 0 && (
        <div class="notice bad" role="alert">
          <div>
            {problems.map(({ line, message }) => (
              <p key={`${line} ${message}`}>
                <b>Line {line}</b> {message}
              </p>
            ))}
          </div>
        </div>
      )}
    </>
  );
}

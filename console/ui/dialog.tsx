import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useTask } from "../load.ts";
import { submitted, type Values } from "./form.tsx";
import { Fault } from "./states.tsx";

interface Content {
  title: string;
  children: ComponentChildren;
  /** The button that runs `run`. Without them the dialog only informs. */
  confirm?: string;
  run?(values: Values): Promise<unknown>;
  danger?: boolean;
  wide?: boolean;
}

export function Dialog({ title, children, confirm, run, danger, wide, onClose }: Content & { onClose(): void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const task = useTask();
  // A request that has left cannot be taken back, so the dialog stays until it can say how that went.
  const isSaving = useRef(false);
  const close = (): void => dialog.current?.close();
  async function save(values: Values): Promise<void> {
    isSaving.current = true;
    await run?.(values).finally(() => {
      isSaving.current = false;
    });
    close();
  }
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      class={wide ? "wide" : undefined}
      aria-labelledby={heading}
      onCancel={(event) => isSaving.current && event.preventDefault()}
      onClose={() => (isSaving.current ? dialog.current?.showModal() : onClose())}
    >
      <form class="stack" onSubmit={submitted((values) => run && task.run(() => save(values)))}>
        <h2 id={heading}>{title}</h2>
        {children}
        <Fault error={task.error} />
        <div class="row end">
          {task.busy && <span class="muted">Under way. It can no longer be cancelled.</span>}
          <button type="button" disabled={task.busy} onClick={close}>
            {run ? "Cancel" : "Close"}
          </button>
          {run && (
            <button type="submit" class={danger ? "primary danger" : "primary"} aria-busy={task.busy}>
              {confirm}
            </button>
          )}
        </div>
      </form>
    </dialog>
  );
}

/** A button that opens a dialog. */
export function DialogButton({ label, look, ...content }: Content & { label: string; look?: string }): VNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class={`${look ?? ""} ${content.danger ? "danger" : ""}`} onClick={() => setOpen(true)}>
        {label}
      </button>
      {open && <Dialog {...content} onClose={() => setOpen(false)} />}
    </>
  );
}

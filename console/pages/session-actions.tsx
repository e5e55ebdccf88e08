import type { VNode } from "preact";
import type { SessionView } from "../../shared/api/sessions.ts";
import { path } from "../api.ts";
import { useScope } from "../scope.ts";
import { DialogButton } from "../ui/dialog.tsx";

export function SessionActions({ view, onChange }: { view: SessionView; onChange(): void }): VNode {
  const { api, announce } = useScope();
  const change = (status?: SessionView["status"]) => async (): Promise<void> => {
    await api.call(status ? "PUT" : "DELETE", path`/sessions/${view.ref}`, status && { status });
    announce(`The session is ${status ?? "erased"}.`);
    onChange();
  };
  return (
    <>
      {view.status === "open" && (
        <DialogButton label="Freeze" title="Freeze this session?" confirm="Freeze" run={change("frozen")}>
          <p>Its calls are refused until you thaw it. Nothing is erased.</p>
        </DialogButton>
      )}
      {view.status === "frozen" && (
        <DialogButton label="Thaw" title="Thaw this session?" confirm="Thaw" run={change("open")}>
          <p>It takes calls again, with the budget that it has left.</p>
        </DialogButton>
      )}
      {view.status !== "closed" && (
        <DialogButton label="Close" title="Close this session?" confirm="Close session" danger run={change("closed")}>
          <p>It takes no more calls, and its placeholders can never be restored. This cannot be undone.</p>
        </DialogButton>
      )}
      <DialogButton label="Erase" title="Erase this session?" confirm="Erase session" danger run={change()}>
        <p>
          Its vault, ledger and evidence are erased, and so are its forks. Its audit records stay. This cannot be
          undone.
        </p>
        <p>
          {view.status === "open"
            ? "A later call begins it anew, with a fresh budget. To prevent that, close it first."
            : "Its calls stay refused."}
        </p>
      </DialogButton>
    </>
  );
}

import type { VNode } from "preact";
import type { Deployment, StoredPolicy } from "../../shared/api/policies.ts";
import type { PolicySource } from "../../shared/policy/schema.ts";
import { deployed } from "../pages/policy.tsx";
import { PolicyDiff } from "../pages/policy-diff.tsx";
import { useScope } from "../scope.ts";
import { DialogButton } from "../ui/dialog.tsx";

export function parseDraft(text: string): PolicySource | Error {
  try {
    return JSON.parse(text) ?? new Error("The draft must be a JSON object.");
  } catch (error) {
    return new Error(`The draft is not JSON. ${(error as Error).message}`);
  }
}

interface Props {
  text: string;
  live?: StoredPolicy;
  onInput(text: string): void;
  onDeploy(): void;
}

export function Draft({ text, live, onInput, onDeploy }: Props): VNode {
  const { api, announce } = useScope();
  const policy = parseDraft(text);

  async function deploy(): Promise<void> {
    announce(deployed(await api.call<Deployment>("POST", "/policy", { policy, baseVersion: live?.version ?? 0 })));
    onDeploy();
  }

  return (
    <section class="card stack">
      <header class="row">
        <div>
          <h2>Draft policy</h2>
          <p class="muted small">It applies on this page only, until you deploy it.</p>
        </div>
        <div class="push">
          {!(policy instanceof Error) && (
            <DialogButton label="Deploy draft" title="Make this draft live?" confirm="Deploy" wide run={deploy}>
              <p>It will apply to every agent of this tenant.</p>
              <PolicyDiff before={live?.policy} after={policy} />
            </DialogButton>
          )}
        </div>
      </header>
      <textarea
        class="code"
        rows={10}
        aria-label="Draft policy"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
    </section>
  );
}

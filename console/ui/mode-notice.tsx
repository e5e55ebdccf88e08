import type { VNode } from "preact";
import type { ModeView } from "../../shared/api/playground.ts";
import { useLoad } from "../load.ts";
import { useScope } from "../scope.ts";

/** Stands above every page while the live policy only observes. It looks again whenever `after` changes. */
export function ModeNotice({ after }: { after: unknown }): VNode | null {
  const { api } = useScope();
  const { data } = useLoad(() => api.get<ModeView>("/mode"), [after]);
  if (data?.mode !== "observe") return null;
  return (
    <div class="notice">
      <p>
        <b>Nothing is enforced.</b> The live policy only observes, so calls go out with their real values.
      </p>
    </div>
  );
}

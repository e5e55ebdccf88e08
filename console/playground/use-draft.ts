import { useMemo, useState } from "preact/hooks";
import type { StoredPolicy } from "../../shared/api/policies.ts";
import { type PolicyFile, readPolicyFile } from "../../shared/policy/file.ts";
import { json } from "../format.ts";
import { useScope } from "../scope.ts";

const FIRST_DRAFT = { extends: ["default"] };

interface Edited {
  text: string;
  /** The version that was live when the first change was made. */
  begunOn: number;
}

export interface DraftPolicy extends Edited {
  file: PolicyFile;
  isEdited: boolean;
  edit(text: string): void;
  discard(): void;
}

/** The live policy until it is edited. From then on it is kept in the tab, until it is deployed or discarded. */
export function useDraft(live?: StoredPolicy): DraftPolicy {
  const item = `weir-draft ${useScope().link([])}`;
  const [edited, setEdited] = useState<Edited | null>(() => JSON.parse(sessionStorage.getItem(item) ?? "null"));
  const fresh = useMemo(() => json(live?.policy ?? FIRST_DRAFT), [live]);
  const { text, begunOn } = edited ?? { text: fresh, begunOn: live?.version ?? 0 };
  return {
    text,
    begunOn,
    file: useMemo(() => readPolicyFile(text), [text]),
    isEdited: edited !== null,
    edit(changed) {
      setEdited({ text: changed, begunOn });
      sessionStorage.setItem(item, JSON.stringify({ text: changed, begunOn }));
    },
    discard() {
      setEdited(null);
      sessionStorage.removeItem(item);
    },
  };
}

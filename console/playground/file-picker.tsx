import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Trial } from "../../shared/api/playground.ts";

export type TrialFile = NonNullable<Trial["file"]>;

function read(file: File, onFile: (file: TrialFile) => void): void {
  const reader = new FileReader();
  reader.onload = () => {
    const url = reader.result as string;
    onFile({ name: file.name, type: file.type, data: url.slice(url.indexOf(",") + 1) });
  };
  reader.readAsDataURL(file);
}

export function FilePicker({ onFile }: { onFile(file: TrialFile): void }): VNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        Try a file
      </button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ currentTarget }) => {
          if (currentTarget.files?.[0]) read(currentTarget.files[0], onFile);
          // So that the same file can be chosen again.
          currentTarget.value = "";
        }}
      />
    </>
  );
}

import type { VNode } from "preact";
import { useTask } from "../load.ts";
import { useScope } from "../scope.ts";
import { Field, submitted, type Values } from "../ui/form.tsx";
import { PageHead } from "../ui/parts.tsx";
import { Empty, Fault } from "../ui/states.tsx";
import { Subject } from "./subject.tsx";

function FindSubject(): VNode {
  const { api, link } = useScope();
  const task = useTask();
  async function find({ subject }: Values): Promise<void> {
    if (!subject) throw new Error("Enter the subject's id.");
    location.hash = link(["subjects", (await api.call<{ subject: string }>("POST", "/refs", { subject })).subject]);
  }
  return (
    <>
      <PageHead title="Subjects" about="See where one end user's data went, export that, or erase them." />
      <form class="filters" onSubmit={submitted((values) => task.run(() => find(values)))}>
        <Field label="Subject id">
          <input name="subject" required autocomplete="off" size={40} />
        </Field>
        <button type="submit" class="primary" aria-busy={task.busy}>
          Open
        </button>
      </form>
      <Fault error={task.error} />
      <Empty title="Weir keeps no list of names">
        Give the id that the agent sent in <code>x-weir-subject</code>. If you know only an email address or a phone
        number, <a href={link(["audit"])}>search the audit log</a> for it.
      </Empty>
    </>
  );
}

export function Subjects(): VNode {
  const { item } = useScope().place;
  return item ? <Subject subject={item} /> : <FindSubject />;
}

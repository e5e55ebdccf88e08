import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { IssuedKey, KeyList, KeyView } from "../../shared/api/keys.ts";
import { path } from "../api.ts";
import { moment, number } from "../format.ts";
import { useListPages, useTask } from "../load.ts";
import { useScope } from "../scope.ts";
import { Dialog, DialogButton } from "../ui/dialog.tsx";
import { Field, optionsOf, type Values } from "../ui/form.tsx";
import { Badge, PageHead, Tags, Time } from "../ui/parts.tsx";
import { Empty, Fault, Paged } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { KeyForm, keyInputOf } from "./key-form.tsx";

const GRACE_SECONDS = { 0: "At once", 3600: "In an hour", 86400: "In a day", 604800: "In a week" };

function rightsOf({ role, upstreams, purposes, profile, reveal, callsPerMinute }: KeyView): string[] {
  if (role !== "agent") return [];
  return [
    upstreams ? `upstreams: ${upstreams.join(", ") || "none"}` : "all upstreams",
    purposes && `purposes: ${purposes.join(", ") || "none"}`,
    profile && `profile: ${profile}`,
    reveal && "reveal",
    callsPerMinute && `${number(callsPerMinute)} a minute`,
  ].filter((right) => typeof right === "string");
}

const COLUMNS: Column<KeyView>[] = [
  [
    "Name",
    ({ name, id }) => (
      <>
        <b>{name}</b>
        <small class="mono below">{id}</small>
      </>
    ),
  ],
  ["Role", ({ role }) => <Badge of={role} />],
  ["Rights", (key) => <Tags counts={rightsOf(key).map((right) => [right])} />],
  [
    "Secret issued",
    ({ createdAt, rotatedAt, oldSecretUntil }) => (
      <>
        <Time at={rotatedAt ?? createdAt} />
        {oldSecretUntil && (
          <small class="below">
            The old one works until <Time at={oldSecretUntil} />
          </small>
        )}
      </>
    ),
  ],
];

function Secret({ secret, onClose }: { secret: string; onClose(): void }): VNode {
  const copying = useTask();
  const [copied, setCopied] = useState(false);
  const copy = async (): Promise<void> => setCopied(await navigator.clipboard.writeText(secret).then(() => true));
  return (
    <Dialog title="Copy the secret now" onClose={onClose}>
      <p>Weir keeps only its hash, so it cannot be shown again.</p>
      <code class="code secret">{secret}</code>
      <button type="button" class="primary" onClick={() => copying.run(copy)}>
        {copied ? "Copied" : "Copy"}
      </button>
      <Fault error={copying.error} />
    </Dialog>
  );
}

export function Keys(): VNode {
  const { api, announce, keyId } = useScope();
  const keys = useListPages(async () => (await api.get<KeyList>("/keys")).keys.toReversed());
  const [issued, setIssued] = useState<IssuedKey>();
  const issue = async (route: string, body: object): Promise<void> =>
    setIssued(await api.call<IssuedKey>("POST", route, body));

  // Only now, because after a rotation of the reader's own key the next request signs them out.
  function closeSecret(): void {
    setIssued(undefined);
    keys.reload();
  }

  function actions(key: KeyView): VNode {
    const route = path`/keys/${key.id}`;
    const own = key.id === keyId && <p class="notice">You are signed in with this key.</p>;
    const change = async (method: string, done: string, body?: object): Promise<void> => {
      await api.call(method, route, body);
      announce(done);
      keys.reload();
    };
    const rotate = ({ grace }: Values): Promise<void> => issue(`${route}/rotate`, { graceSeconds: Number(grace) });
    return (
      <>
        <DialogButton
          label="Edit"
          look="quiet"
          title={`Edit ${key.name}`}
          confirm="Save"
          run={(values) => change("PUT", "The key is saved.", keyInputOf(values))}
        >
          <KeyForm existing={key} />
        </DialogButton>
        <DialogButton label="Rotate" look="quiet" title={`Rotate ${key.name}?`} confirm="Rotate" run={rotate}>
          <p>It gets a new secret. Its id, rights and sessions stay.</p>
          {key.oldSecretUntil && (
            <p class="notice">
              The secret before this one was to work until {moment(key.oldSecretUntil)}. Rotating again stops it at
              once.
            </p>
          )}
          {own}
          <Field label="The old secret stops working">
            <select name="grace">{optionsOf(GRACE_SECONDS)}</select>
          </Field>
        </DialogButton>
        <DialogButton
          label="Revoke"
          look="quiet"
          title={`Revoke ${key.name}?`}
          confirm="Revoke"
          danger
          run={() => change("DELETE", "The key is revoked.")}
        >
          <p>Whoever uses it is shut out. This cannot be undone.</p>
          {own}
        </DialogButton>
      </>
    );
  }

  const empty = (
    <Empty title="No keys yet">Give each agent its own key, and put it where its SDK takes an API key.</Empty>
  );
  return (
    <>
      <PageHead title="Keys" about="What agents, reviewers and admins present to Weir.">
        <DialogButton
          label="New key"
          look="primary"
          title="New key"
          confirm="Create"
          run={(values) => issue("/keys", keyInputOf(values))}
        >
          <KeyForm />
        </DialogButton>
      </PageHead>
      <Paged from={keys} empty={empty}>
        {(rows) => (
          <Table
            label="Keys"
            rows={rows}
            columns={[...COLUMNS, ["Actions", actions, "actions"]]}
            keyOf={({ id }) => id}
          />
        )}
      </Paged>
      {issued && <Secret secret={issued.secret} onClose={closeSecret} />}
    </>
  );
}

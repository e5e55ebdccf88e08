import type { VNode } from "preact";
import { SIGNED_IN, type SignInOptions } from "../shared/api/sign-in.ts";
import { Api } from "./api.ts";
import { useLoad, useTask } from "./load.ts";
import { Field, submitted } from "./ui/form.tsx";
import { Brand } from "./ui/icon.tsx";
import { Fault } from "./ui/states.tsx";

export const TOKEN_ITEM = "weir-token";
export const PLACE_ITEM = "weir-place";

function reject(): never {
  throw new Error("That is not the admin token, nor an admin's or reviewer's key. An agent's key cannot sign in.");
}

export function SignIn({ reason, onAccepted }: { reason?: string; onAccepted(token: string): void }): VNode {
  const task = useTask();
  const signIn = submitted(({ token = "" }) =>
    task.run(async () => {
      // A header cannot carry anything else, and fetch would blame the network.
      if (!/^[ -~]+$/.test(token)) reject();
      await new Api(token, reject).get("/whoami");
      onAccepted(token);
    }),
  );
  const options = useLoad(async (): Promise<SignInOptions> => (await fetch("/_weir/sign-in")).json(), []);
  const method = options.data?.method;

  async function signInAsPerson(): Promise<void> {
    let isKnown = true;
    await new Api(SIGNED_IN, () => (isKnown = false)).get("/whoami").catch((error) => isKnown && Promise.reject(error));
    if (isKnown) return onAccepted(SIGNED_IN);
    if (method === "access") throw new Error("Cloudflare Access did not vouch for you. Reload the page.");
    sessionStorage.setItem(PLACE_ITEM, location.hash);
    sessionStorage.setItem(TOKEN_ITEM, SIGNED_IN);
    location.assign("/_weir/sign-in/start");
  }

  return (
    <main class="sign-in">
      <form class="card stack" onSubmit={signIn}>
        <Brand />
        <h1>Sign in to the console</h1>
        {reason && <p class="notice">{reason}</p>}
        {method && (
          <button type="button" class="primary" aria-busy={task.busy} onClick={() => task.run(signInAsPerson)}>
            Use your organization's sign-in
          </button>
        )}
        <Field label="Admin token or key" hint="It stays in this tab until you close it or sign out.">
          <input name="token" type="password" autocomplete="off" required autofocus />
        </Field>
        <Fault error={task.error} />
        <button type="submit" class={method ? undefined : "primary"} aria-busy={task.busy}>
          Sign in
        </button>
        <p class="muted small">
          Running Weir on this machine? <code>npm start</code> prints the admin token.
        </p>
      </form>
    </main>
  );
}

import type { VNode } from "preact";
import { Api } from "./api.ts";
import { useTask } from "./load.ts";
import { Field, submitted } from "./ui/form.tsx";
import { Brand } from "./ui/icon.tsx";
import { Fault } from "./ui/states.tsx";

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
  return (
    <main class="sign-in">
      <form class="card stack" onSubmit={signIn}>
        <Brand />
        <h1>Sign in to the console</h1>
        {reason && <p class="notice">{reason}</p>}
        <Field label="Admin token or key" hint="It stays in this tab until you close it or sign out.">
          <input name="token" type="password" autocomplete="off" required autofocus />
        </Field>
        <Fault error={task.error} />
        <button type="submit" class="primary" aria-busy={task.busy}>
          Sign in
        </button>
        <p class="muted small">
          Running Weir on this machine? <code>npm start</code> prints the admin token.
        </p>
      </form>
    </main>
  );
}

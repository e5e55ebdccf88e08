import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Principal } from "../shared/api/tenants.ts";
import { Api } from "./api.ts";
import { useLoad } from "./load.ts";
import { Shell } from "./shell.tsx";
import { SignIn } from "./sign-in.tsx";
import { Loaded } from "./ui/states.tsx";

const TOKEN_ITEM = "weir-token";

function SignedIn({ token, signOut }: { token: string; signOut(reason?: string): void }): VNode {
  const api = useMemo(() => new Api(token, () => signOut("Your key is no longer accepted. Sign in again.")), [token]);
  const principal = useLoad(() => api.get<Principal>("/whoami"), [api]);
  return <Loaded from={principal}>{(who) => <Shell api={api} principal={who} signOut={() => signOut()} />}</Loaded>;
}

export function App(): VNode {
  const [token, setToken] = useState(sessionStorage.getItem(TOKEN_ITEM));
  const [reason, setReason] = useState<string>();

  function signIn(accepted: string): void {
    sessionStorage.setItem(TOKEN_ITEM, accepted);
    setToken(accepted);
  }

  function signOut(why?: string): void {
    // A key that has only lapsed leaves the drafts for when its holder is back.
    if (why) sessionStorage.removeItem(TOKEN_ITEM);
    else sessionStorage.clear();
    setToken(null);
    setReason(why);
  }

  return token ? <SignedIn token={token} signOut={signOut} /> : <SignIn reason={reason} onAccepted={signIn} />;
}

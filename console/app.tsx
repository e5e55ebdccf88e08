import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { SIGNED_IN } from "../shared/api/sign-in.ts";
import type { Principal } from "../shared/api/tenants.ts";
import { Api } from "./api.ts";
import { useLoad } from "./load.ts";
import { Shell } from "./shell.tsx";
import { PLACE_ITEM, SignIn, TOKEN_ITEM } from "./sign-in.tsx";
import { Loaded } from "./ui/states.tsx";

// The way through an identity provider loses the place in the console that the reader asked for.
const askedFor = sessionStorage.getItem(PLACE_ITEM);
if (askedFor) location.replace(askedFor);
sessionStorage.removeItem(PLACE_ITEM);

function SignedIn({ token, signOut }: { token: string; signOut(reason?: string): void }): VNode {
  const api = useMemo(
    () =>
      new Api(token, () =>
        signOut(`Your ${token === SIGNED_IN ? "sign-in" : "key"} is no longer accepted. Sign in again.`),
      ),
    [token],
  );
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

  async function signOut(why?: string): Promise<void> {
    // A person stays signed in for as long as the cookie is there, so the page says otherwise only once it is gone.
    if (token === SIGNED_IN) await fetch("/_weir/sign-in", { method: "DELETE" });
    // A key that has only lapsed leaves the drafts for when its holder is back.
    if (why) sessionStorage.removeItem(TOKEN_ITEM);
    else sessionStorage.clear();
    setToken(null);
    setReason(why);
  }

  return token ? <SignedIn token={token} signOut={signOut} /> : <SignIn reason={reason} onAccepted={signIn} />;
}

/**
 * What the console sends as its token once a person has signed in. Their proof is a cookie, or the header that Cloudflare
 * Access adds, and it counts only beside this: a page of another site can make a browser send those, but not this.
 */
export const SIGNED_IN = "signed-in";

export interface SignInOptions {
  /** How people sign in as themselves here, if they can. */
  method?: "oidc" | "access";
}

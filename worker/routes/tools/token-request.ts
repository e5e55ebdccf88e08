import { embeddedJson } from "../../../shared/base/json/parse.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Tool } from "../../../shared/policy/tools/tool.ts";
import { FieldScope } from "../../../shared/read/field-rules.ts";
import { type CallContext, refuseByPolicy } from "../../pipeline/context.ts";
import type { Route } from "../../pipeline/route.ts";
import { textOf } from "../../platform/body.ts";

const MAX_REQUEST_BYTES = 16_384;
const GRANT = /^(?:refresh_token|client_credentials|authorization_code|urn:ietf:params:oauth:grant-type:.*)$/;

/** The OAuth grant that a call asks for in its query, form or JSON. */
function grantOf(target: string, bytes: Uint8Array): string | undefined {
  const body = bytes.length > MAX_REQUEST_BYTES ? "" : (textOf(bytes) ?? "");
  const text = [target.replace(/^[^?]*/, ""), body].find((each) => each.includes("grant_type"));
  if (text === undefined) return undefined;
  const json = embeddedJson(text);
  const grant = json ? json.get("grant_type")?.string : new URLSearchParams(text).get("grant_type");
  return GRANT.exec(grant ?? "")?.[0];
}

/** A request for a token is refused if the rules would drop its tokens: sending it may use up a grant that works only once. */
export function requireUsableGrant(call: CallContext, { target }: Route, tool: Tool, bytes: Uint8Array): void {
  const grant = grantOf(target, bytes);
  if (grant === undefined) return;
  const isDropped = (rules: Tool["result" | "arguments"], name: string): boolean =>
    FieldScope.root(rules).enter(name).drops(name) === "credential";
  const losesRefresh =
    grant === "refresh_token" && [tool.arguments, tool.result].some((rules) => isDropped(rules, "refresh_token"));
  if (!losesRefresh && !isDropped(tool.result, "access_token")) return;
  const own = `list them in allowArguments and results.fields of ${tool.destination.policyPath}`;
  const remedy = `Store a credential that Weir renews, or, to let the agent hold its own tokens, ${own}.`;
  refuseByPolicy(call, new Refusal("blocked", `This call asks for OAuth tokens, which would be dropped. ${remedy}`));
}

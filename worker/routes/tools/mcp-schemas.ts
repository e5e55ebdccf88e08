import type { JsonNode } from "../../../shared/base/json/node.ts";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { mayHoldPlaceholder } from "../../../shared/decide/placeholders/placeholder.ts";
import { listedSchemas, withEarlierSchemas } from "../../../shared/protocols/mcp/input-schemas.ts";
import { toolNameOf } from "../../../shared/protocols/mcp/mcp.ts";
import { putInStash, readStash, toStash } from "../../objects/stash/client.ts";
import type { CallContext } from "../../pipeline/context.ts";
import type { Route } from "../../pipeline/route.ts";

const stashName = ({ key }: CallContext, { name }: Route): string => `mcp ${name} schemas ${key.id}`;

/** A call to a tool does not bring the tool's schema, so the schemas are kept from the server's list. */
export async function keepSchemas(call: CallContext, route: Route, message: JsonNode, given: string): Promise<void> {
  if (!message.get("result")?.get("tools")) return;
  const listed = listedSchemas(message, given);
  if (listed.size === 0) return;
  const name = stashName(call, route);
  const earlier = await readStash(call.env, call.tenant, name);
  await putInStash(call.env, toStash(call.tenant, name, withEarlierSchemas(listed, earlier)));
}

/** The kept schemas by their tool's name, if these messages may have anything to fit to one. */
export async function schemasFor(call: CallContext, route: Route, messages: JsonNode[]): Promise<JsonNode | undefined> {
  if (!messages.some((message) => toolNameOf(message) !== undefined && mayHoldPlaceholder(message.raw)))
    return undefined;
  const kept = await readStash(call.env, call.tenant, stashName(call, route));
  return kept === undefined ? undefined : parseJson(kept);
}

import { Refusal } from "../../../shared/base/refusal.ts";
import { allowsMedia } from "../../../shared/policy/media.ts";
import type { Tool } from "../../../shared/policy/tools/tool.ts";
import type { Document, ReadingContext } from "../../../shared/read/document.ts";
import { withFiles } from "../../../shared/read/files.ts";
import type { HeaderList } from "../../../shared/read/headers.ts";
import type { ReadingRules } from "../../../shared/read/rules.ts";
import { answering } from "../../../shared/read/selected.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { refuseByPolicy } from "../../pipeline/context.ts";
import type { Cleared, Disclosure } from "../../pipeline/disclose.ts";
import { serialOf } from "../../pipeline/effective-policy.ts";
import { readEnvelope } from "../../pipeline/envelope.ts";
import type { Route } from "../../pipeline/route.ts";

export type Read = (rules: ReadingRules) => Document;

export function requireAllowed(call: CallContext, { allowed, destination }: Tool): void {
  if (allowed) return;
  const remedy = `Use another, or set ${destination.policyPath}.allow to true in the policy.`;
  refuseByPolicy(call, new Refusal("blocked", `The policy does not allow calls to this tool. ${remedy}`));
}

export const argumentRules = ({ tenant }: CallContext, tool: Tool, route: Route | undefined): ReadingRules => ({
  media: allowsMedia(tenant.policy.settings, route?.name) ? "allow" : "refuse",
  payload: tool.arguments,
});

/** Reads by a tool's rules for arguments. Reading alone may refuse them, for a password among them. */
export function readArguments<T>(
  call: CallContext,
  tool: Tool,
  route: Route | undefined,
  read: (rules: ReadingRules) => T,
): T {
  const rules = argumentRules(call, tool, route);
  try {
    return read(rules);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "blocked")) throw error;
    refuseByPolicy(call, error);
    return read({ media: rules.media });
  }
}

/** What a tool is to be sent: its body, path, query and headers, which are decided at once. */
interface ToolRequest extends Disclosure {
  write(cleared: Cleared): { body: string; target: string; headers: HeaderList };
}

export async function readToolRequest(
  call: CallContext,
  route: Route,
  tool: Tool,
  headers: HeaderList,
  read: (rules: ReadingRules) => Document | Document[],
): Promise<ToolRequest> {
  const { destination } = tool;
  const [body, envelope] = await withFiles(call.tenant.id, () =>
    readArguments(call, tool, route, (rules) => {
      const cacheScope = `${serialOf(call.tenant.policy)} ${destination.policyPath} ${rules.payload?.of}`;
      const context: ReadingContext = { cacheScope, rulesFor: () => rules };
      return [read(rules), readEnvelope(route.target, headers, context)] as const;
    }),
  );
  return {
    destination,
    documents: [body, envelope.documents].flat(),
    write: ({ texts }) => ({
      body: texts[0],
      target: texts[texts.length - 2],
      headers: envelope.headers(texts[texts.length - 1]),
    }),
  };
}

/** The tool, with its rules for fields following the SQL in this call. */
export const askedWith = (tool: Tool, call: string): Tool => ({ ...tool, result: answering(tool.result, [call]) });

/** A restored value must not turn a call into one that other rules govern. */
export function requireSameTool(tool: Tool, listedAs: string | undefined): void {
  if (listedAs === tool.listedAs) return;
  throw new Refusal(
    "blocked",
    "With its placeholders restored, the call would go to another tool. Name the tool plainly.",
  );
}

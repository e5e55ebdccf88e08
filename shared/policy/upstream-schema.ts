import * as z from "zod";
import { isPathPattern } from "../base/json/path.ts";
import { typeName } from "../detect/rule-schema.ts";
import { action, actions, headerName, name } from "./common-schema.ts";
import { PROTOCOLS } from "./protocol-names.ts";

export const media = z
  .enum(["withhold", "allow"])
  .describe("Images, audio and PDFs cannot be read: withhold them, or let them pass unscanned.");

const path = z.string().refine(isPathPattern, "use a path like $.buyer.name, $.items[*].id or $..phone");

const results = z.strictObject({
  actions: actions.optional().describe("For what is detected in a result. Everything is pseudonymized if left out."),
  fields: z
    .record(path, z.union([action, z.strictObject({ action, type: typeName })], "use an action, or {action, type}"))
    .optional()
    .describe("What happens to a field, whatever its value looks like."),
  keep: z.array(path).optional().describe("If given, every other field is dropped."),
  maxLength: z.int().min(64).optional().describe("The most characters that a result may have. The rest is cut off."),
});

const toolRules = {
  allow: z.boolean().optional().describe("Whether it may be called."),
  sink: name.optional().describe("Its class, which sets the price of what it is sent."),
  actions: actions.optional(),
  arguments: z.record(path, actions).optional().describe("Clearances for single fields of its arguments."),
  allowArguments: z.array(z.string()).optional().describe("Honest arguments with a credential's name, like token."),
  results: results.optional(),
};

const toolSchema = z.strictObject(toolRules);

export const localToolSchema = z.strictObject({
  ...toolRules,
  restoreSecrets: z.boolean().optional().describe("Secrets are restored in its arguments, and nothing is redacted."),
  throughWeir: z
    .boolean()
    .optional()
    .describe("Its calls come back through Weir, so they may hold a secret's placeholder."),
});

const credential = z.strictObject({
  name: name.describe("A name in the tenant's encrypted store."),
  as: z
    .enum(["bearer", "header", "query", "basic", "sigv4"])
    .optional()
    .describe("The protocol's usual way if left out."),
  header: headerName.optional(),
  parameter: z.string().min(1).optional(),
  username: z.string().optional().describe("For basic. If left out, the credential is user:password."),
  region: z
    .string()
    .regex(/^[a-z][a-z\d-]{2,40}$/, "use a region of AWS, like eu-central-1")
    .optional()
    .describe("For sigv4, if the upstream's address does not name it."),
});

const isBaseUrl = (url: string): boolean =>
  /^https?:\/\/[^@/?#]+(\/[^?#]*)?$/i.test(url) && z.url().safeParse(url).success;

export const baseUrl = z
  .string()
  .refine(isBaseUrl, "use an http or https address with no user, password, query or fragment");

export const upstreamSchema = z.strictObject({
  protocol: z.enum(PROTOCOLS),
  url: baseUrl,
  credential: credential.optional(),
  media: media.optional(),
  disable: z.array(z.string()).optional().describe("Types, rules and finders that are not looked for in its traffic."),
  timeoutSeconds: z.number().positive().max(3600).default(600).describe("The longest silence before Weir gives up."),
  ...toolRules,
  tools: z
    .record(z.string().min(1), toolSchema)
    .optional()
    .describe('By MCP tool name, or by method and path like "GET /users/*". These override the rules above.'),
});

export type Upstream = z.infer<typeof upstreamSchema>;
export type Credential = z.infer<typeof credential>;
export type ToolRules = z.infer<typeof localToolSchema>;
export type ResultRules = z.infer<typeof results>;

import * as z from "zod";
import { headerName, name } from "./common-schema.ts";
import { baseUrl } from "./upstream-schema.ts";

const collector = z.strictObject({
  url: baseUrl.describe("Where it takes logs by OTLP over HTTP, like https://otel.example.com/v1/logs."),
  credential: name.optional().describe("The name in the encrypted store of a token, which is sent as a bearer token."),
  header: headerName.optional().describe("Sends the credential as it is, in this header."),
});

export const auditSchema = z.strictObject({
  retentionDays: z.int().min(1).max(3650).default(90),
  collector: collector.optional().describe("Every audit record is pushed to it."),
});

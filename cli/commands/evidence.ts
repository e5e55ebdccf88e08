import type { Command } from "commander";
import type { ConsentList, EvidenceList, EvidenceReport, Trail } from "../../shared/api/evidence.ts";
import { queryString } from "../../shared/api/query.ts";
import type { Admin } from "../admin/admin.ts";
import { connectTenant, type Target, withTenant } from "../admin/connect.ts";
import { wholeNumber, withPeriod } from "../arguments.ts";
import { counted, note, report, table, timeOf } from "../output.ts";
import { addAbout } from "./about.ts";

type Options = Target & Record<string, string>;

const showConsents = (list: ConsentList): void =>
  report(list, table(list.consents, "Nothing is granted or withdrawn."));

async function listEvidence(tenant: Admin, path: string): Promise<void> {
  const list = await tenant.call<EvidenceList>("GET", `${path}/evidence`);
  const rows = list.evidence.map(({ id, source, purpose, types }) => ({ id, source, purpose, types: types.join(" ") }));
  report(list, table(rows, "The session has no evidence."));
}

async function showTrail({ evidence, subject, session, limit, cursor, ...target }: Options): Promise<void> {
  const query = { evidence, subject, session, limit, cursor };
  const trail = await (await connectTenant(target)).call<Trail>("POST", "/evidence/trail", query);
  const rows = trail.calls.map(({ at, requestId: request, upstream, operation, purpose, verdict }) => {
    return { time: timeOf(at), request, upstream, operation, purpose, verdict };
  });
  report(trail, table(rows, "It went nowhere."));
  if (trail.cursor) note(`There are more: add --cursor ${trail.cursor}`);
}

async function showReport({ from, to, ...target }: Options): Promise<void> {
  const answer = await (await connectTenant(target)).call<EvidenceReport>(
    "GET",
    `/evidence/report${queryString({ from, to })}`,
  );
  const rows = Object.entries(answer.byKind).map(([kind, count]) => ({ kind, count }));
  report(answer, [table(rows) || [], `${counted(answer.attempts, "call")} conflicted with a purpose limit.`].flat());
}

export function addEvidenceCommands(program: Command): void {
  const consent = program.command("consent").description("record which purposes an end user agrees to");
  addAbout(consent, "subject", "list", "list what they have granted or withdrawn", async (tenant, path) =>
    showConsents(await tenant.call("GET", `${path}/consents`)),
  );
  for (const [name, status] of Object.entries({ grant: "granted", withdraw: "withdrawn" })) {
    addAbout(consent, "subject", name, `${name} consent to a purpose`, async (tenant, path, { purpose }) =>
      showConsents(await tenant.call("POST", `${path}/consents`, { purpose, status })),
    ).requiredOption("--purpose <name>", "the purpose; * withdraws all");
  }

  const evidence = program.command("evidence").description("see what data was used for, and against its purpose");
  addAbout(evidence, "session", "list", "list a session's evidence, without content", listEvidence);
  const trail = evidence
    .command("trail")
    .description("find where data went and why, newest first")
    .option("--evidence <id>", "as it was registered")
    .option("--subject <id>", "the end user, as the agent sent it")
    .option("--session <id>", "as the agent sent it")
    .option("--limit <number>", "the most calls to list", wholeNumber(1, 1000), 50)
    .option("--cursor <cursor>", "go on from an earlier list");
  withTenant(trail).action(showTrail);
  withTenant(withPeriod(evidence.command("report")))
    .description("count conflicts with purpose limits")
    .action(showReport);
}

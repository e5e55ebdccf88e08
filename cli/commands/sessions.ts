import { type Command, Option } from "commander";
import { queryString } from "../../shared/api/query.ts";
import type { SessionView, SubjectErased, SubjectView } from "../../shared/api/sessions.ts";
import type { SessionList } from "../../shared/api/usage.ts";
import type { Admin } from "../admin/admin.ts";
import { connectTenant, type Target, withTenant } from "../admin/connect.ts";
import { wholeNumber, withPeriod } from "../arguments.ts";
import { counted, progress, report, table, timeOf } from "../output.ts";
import { addAbout, type Work } from "./about.ts";

function showSession(session: SessionView): void {
  const { ref, status, budget, lastCallAt, expiresAt } = session;
  const values = Object.entries(session.values).map(([type, count]) => `${type}=${count}`);
  const times = { "last call": timeOf(lastCallAt), expires: timeOf(expiresAt) };
  report(
    session,
    table([{ ref, status, spent: budget.spent, left: budget.remaining, ...times, values: values.join(" ") }]),
  );
}

async function listSessions({ from, to, order, limit, ...target }: Target & Record<string, string>): Promise<void> {
  const tenant = await connectTenant(target);
  const list = await tenant.call<SessionList>("GET", `/usage/sessions${queryString({ from, to, order, limit })}`);
  const rows = list.sessions.map(({ session: ref, subject, lastAt, calls, refused, cost, budgetRemaining: left }) => {
    return { ref, subject, "last call": timeOf(lastAt), calls, refused, cost, left };
  });
  report(list, table(rows, "No session had a call in this period."));
}

const setStatus =
  (status: SessionView["status"]): Work =>
  async (tenant, path) =>
    showSession(await tenant.call("PUT", path, { status }));

async function eraseSession(tenant: Admin, path: string): Promise<void> {
  // Erasing answers the same for a mistyped id, which would pass for success.
  await tenant.call("GET", path);
  await tenant.call("DELETE", path);
  report({ erased: true }, "Erased the session.");
}

async function showSubject(tenant: Admin, path: string): Promise<void> {
  const subject = await tenant.call<SubjectView>("GET", path);
  const { ref, sessions, otherSessions, keptValues, droppedEvidence, stashes, budget } = subject;
  report(
    subject,
    table([
      {
        ref,
        sessions: sessions.length,
        "other sessions": otherSessions.length,
        "kept values": keptValues,
        "dropped evidence": droppedEvidence,
        stashes,
        spent: budget?.spent,
        limit: budget?.limit,
      },
    ]),
  );
}

async function eraseSubject(tenant: Admin, path: string): Promise<void> {
  let erasedSessions = 0;
  const others: string[] = [];
  for (let done = false; !done; ) {
    const step = await tenant.call<SubjectErased>("DELETE", path);
    erasedSessions += step.erasedSessions;
    others.push(...(step.otherSessions ?? []));
    done = step.done;
    progress(`Erased ${counted(erasedSessions, "session")}`);
  }
  const hint = erasedSessions + others.length === 0 ? " If you expected some, check the id and the tenant." : "";
  report({ erasedSessions, otherSessions: others.length > 0 ? others : undefined }, [
    `Erased the subject and ${counted(erasedSessions, "session")}.${hint}`,
    ...(others.length > 0 ? [`Took their records' values out of ${counted(others.length, "other session")}.`] : []),
  ]);
}

export function addSessionCommands(program: Command): void {
  const sessions = program.command("sessions").description("list, freeze, close and erase sessions");
  const list = sessions
    .command("list")
    .description("list the latest or costliest sessions")
    .addOption(new Option("--order <order>", "which come first").choices(["recent", "cost"]).default("recent"))
    .option("--limit <number>", "the most to list", wholeNumber(1, 200), 20);
  withTenant(withPeriod(list)).action(listSessions);
  addAbout(sessions, "session", "show", "show its budget and state", async (tenant, path) =>
    showSession(await tenant.call("GET", path)),
  );
  addAbout(sessions, "session", "freeze", "refuse its calls for now", setStatus("frozen"));
  addAbout(sessions, "session", "thaw", "take its calls again", setStatus("open"));
  addAbout(sessions, "session", "close", "erase its vault and refuse its calls for good", setStatus("closed"));
  addAbout(sessions, "session", "erase", "erase its vault, ledger and evidence", eraseSession);

  const subjects = program.command("subjects").description("show and erase what is kept about an end user");
  addAbout(subjects, "subject", "show", "show their budget and sessions", showSubject);
  addAbout(subjects, "subject", "erase", "erase them and all of their sessions", eraseSubject);
}

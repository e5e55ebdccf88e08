import type { Command } from "commander";
import { queryString } from "../../shared/api/query.ts";
import type { Review, ReviewList, Samples } from "../../shared/api/reviews.ts";
import { allSamples } from "../../shared/api/samples.ts";
import { route } from "../admin/admin.ts";
import { connectTenant, type Target, withTenant } from "../admin/connect.ts";
import { wholeNumber } from "../arguments.ts";
import { note, printable, report, table, timeOf } from "../output.ts";

function reviewTable(reviews: Review[]): string {
  const rows = reviews.map(({ id, kind, status, expiresAt, cost, reason }) => {
    return { id, kind, status, expires: timeOf(expiresAt), cost, reason };
  });
  return table(rows, "Nothing is waiting.");
}

function showReview(review: Review): void {
  report(review, [reviewTable([review]), ...review.excerpts.map((text, index) => `[${index}] ${printable(text)}`)]);
}

async function listReviews({ all, limit, before, ...target }: Target & Record<string, string>): Promise<void> {
  const query = queryString({ status: all ? "all" : "pending", limit, before });
  const list = await (await connectTenant(target)).call<ReviewList>("GET", `/approvals${query}`);
  report(list, reviewTable(list.approvals));
  if (list.next) note(`There are more: add --before ${list.next}`);
}

export function addApprovalCommands(program: Command): void {
  const approvals = program.command("approvals").description("rule on what waits for a person");
  const list = approvals
    .command("list", { isDefault: true })
    .description("list approvals, sampled sessions and alerts, newest first")
    .option("--all", "those that are settled too")
    .option("--limit <number>", "the most to list", wholeNumber(1, 200), 50)
    .option("--before <next>", "go on from an earlier list", wholeNumber(1));
  withTenant(list).action(listReviews);

  withTenant(approvals.command("show <id>"))
    .description("show a request with its masked excerpts")
    .action(async (id, target) => showReview(await (await connectTenant(target)).call("GET", route`/approvals/${id}`)));

  for (const ruling of ["grant", "deny"]) {
    withTenant(approvals.command(`${ruling} <id>`))
      .description(`${ruling} a request`)
      .action(async (id, target) => {
        showReview(await (await connectTenant(target)).call("POST", route`/approvals/${id}/ruling`, { ruling }));
      });
  }

  const mark = approvals
    .command("mark <id>")
    .description("mark an excerpt as a false alarm, or a part of it as missed")
    .option("--excerpt <number>", "which one", wholeNumber(0), 0)
    .option("--miss <text>", "the part that should have been hidden");
  withTenant(mark).action(async (id, { excerpt, miss, ...target }) => {
    const body = { as: miss ? "miss" : "false_alarm", excerpt, text: miss };
    showReview(await (await connectTenant(target)).call("POST", route`/approvals/${id}/marks`, body));
  });

  withTenant(approvals.command("samples"))
    .description("print reviewers' marks as samples for the policy")
    .action(async (target) => {
      const tenant = await connectTenant(target);
      const samples = await allSamples((path) => tenant.call<Samples>("GET", path));
      report(samples, JSON.stringify(samples, null, 2));
    });
}

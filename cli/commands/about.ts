import type { Command } from "commander";
import { type Admin, route } from "../admin/admin.ts";
import { connectTenant, withTenant } from "../admin/connect.ts";
import { Failure } from "../failure.ts";

type Kind = "session" | "subject";
export type Work = (tenant: Admin, path: string, options: Record<string, string>) => Promise<void>;

/** Adds a command about one session or subject. Its id may be personal data, so URLs hold only its ref. */
export function addAbout(parent: Command, kind: Kind, name: string, description: string, work: Work): Command {
  const command = parent.command(name).description(description).argument(`[${kind}]`, "its id, as the agent sent it");
  return withTenant(command.option("--ref <ref>", "as lists and records show it, in place of the id"))
    .optionsGroup("Options:")
    .action(async (id: string | undefined, options: Record<string, string>) => {
      if (!id === !options.ref) throw new Failure("usage", `Give the ${kind}'s id, or else its --ref.`);
      const tenant = await connectTenant(options);
      const ref = options.ref ?? (await tenant.call<Record<Kind, string>>("POST", "/refs", { [kind]: id }))[kind];
      await work(tenant, route`/${kind}s/${ref}`, options);
    });
}

import { type Command, Option } from "commander";
import { PROTOCOLS } from "../../shared/policy/protocol-names.ts";
import { withGateway } from "../admin/connect.ts";
import { wholeNumber } from "../arguments.ts";

export function addCheckCommands(program: Command): void {
  withGateway(
    program
      .command("demo")
      .option("--sessions <number>", "how many conversations to play", wholeNumber(1, 10_000), 40)
      .option("-t, --tenant <id>", "a tenant for the examples alone", "examples"),
  )
    .description("fill a local gateway with example traffic, to see in the console")
    .action(async (options) => (await import("../demo/demo.ts")).demo(options));

  program
    .command("doctor")
    .description("send made-up personal data as dry runs, and report what would get through")
    .argument("[url]", "the base URL that your agent uses (default: the gateway running from this folder)")
    .option("--upstream <name>", "if the URL names none (default: openai)")
    .addOption(new Option("--protocol <protocol>", "the upstream's (default: its name, or openai)").choices(PROTOCOLS))
    .option("--state <dir>", "a state folder, which knows the address and key")
    .addHelpText("after", "\nThe agent key is read from WEIR_KEY.")
    .action(async (url, options) => (await import("../doctor/doctor.ts")).doctor(url, options));
}

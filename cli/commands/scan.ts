import type { Command } from "commander";

export function addScanCommand(program: Command): void {
  program
    .command("scan")
    .description("find personal data and secrets in files, documents, folders or standard input")
    .argument("[paths...]", "what to scan (default: standard input)")
    .option("--jsonl", 'read {"text"} rows and write a {"spans"} row for each, in UTF-16 offsets')
    .option("--explain", "give the rule, confidence, checksum and cues of each finding")
    .option("--policy <file>", "use this policy's rules, word lists, allow list and thresholds")
    .option("--show-secrets", "print the values of secrets too")
    .option("--fail", "exit with 1 if anything is found, or a text or document cannot be read")
    .action(async (paths, options) => (await import("../scan/scan.ts")).scan(paths, options));
}

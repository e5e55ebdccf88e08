import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, it } from "vitest";

it.each([
  ["health", /numbness/i, "Walk daily"],
  ["loan", /85,?000/, "affordable"],
])(
  "runs the %s example",
  async (name, content, advice) => {
    const { stdout } = await promisify(execFile)("npm", ["run", "--silent", `example:${name}`]);
    const seen = Object.fromEntries(stdout.split(/^## /m).map((part) => [part.split("\n", 1)[0], part]));
    const answerOf = (title: string) => seen[title].split("agent: ")[1];
    expect(seen["Its own purpose"]).toMatch(content);
    expect(answerOf("Its own purpose")).toContain(advice);
    for (const title of ["Another purpose, cited and whole", "Another purpose, uncited and in part"]) {
      expect(seen[title]).toContain("[withheld");
      expect(seen[title]).not.toMatch(content);
    }
    expect(seen["Passed to a tool"]).toMatch(/round 2: .*no_sharing.*\nagent/);
    expect(answerOf("Passed to a tool")).not.toMatch(content);
    expect(seen["Turned into something else"]).toMatch(new RegExp(`round 2: .*judged.*\nagent: .*${advice}`));
    expect(answerOf("A model that never complies")).toMatch(/^403 evidence_discordance/);
    expect(seen["The judge"]).not.toMatch(content);
    expect(seen["The report"]).toContain("5 attempts: 80% corrected automatically");
  },
  120_000,
);

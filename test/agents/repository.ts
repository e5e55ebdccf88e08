import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fakeKey, randomText } from "../support/fakes.ts";

const newPem = () =>
  generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs8", format: "pem" }) as string;

const [tlsKey, accountKey] = [newPem(), newPem()];
const [stripe, github, mailToken] = [`sk_live_${randomText(32)}`, fakeKey(), `SG.${randomText(22)}.${randomText(43)}`];
const [dbPassword, smtpPassword] = [`Tq7${randomText(11)}`, `Hm4${randomText(9)}`];
const awkward = [1, 2, 3, 4, 5].map((digit) => `K${digit}${randomText(6)}`);

const lines = (...all: string[]) => `${all.join("\n")}\n`;

export const FILES: Record<string, string> = {
  ".env": lines(
    "PORT=3000",
    `STRIPE_SECRET_KEY=${stripe}`,
    `DATABASE_URL=postgres://shop:${dbPassword}@db.larkfield-shop.com:5432/shop`,
    "ALERT_EMAIL=tobias.wendland@fastmail.com",
    "LOG_LEVEL=info",
  ),
  "config/tls.yaml": lines(
    "tls:",
    "  port: 8443",
    "  key: |",
    ...tlsKey
      .trim()
      .split("\n")
      .map((line) => `    ${line}`),
    "  reload: false",
  ),
  "config/service-account.json": `${JSON.stringify(
    {
      type: "service_account",
      project_id: "shop-staging",
      private_key: accountKey,
      client_email: "deployer@shop-staging.iam.gserviceaccount.com",
      token_uri: "https://oauth2.googleapis.com/token",
    },
    null,
    2,
  )}\n`,
  "config/mail.ini": lines(
    "[smtp]",
    "retries=3",
    `password=${smtpPassword}`,
    `api_key=${mailToken}`,
    "tls=on",
  ).replaceAll("\n", "\r\n"),
  "db/fixtures.sql": lines(
    "INSERT INTO customers (id, full_name, email, phone, plan) VALUES",
    "  (1, 'Marguerite Okonkwo', 'm.okonkwo@protonmail.com', '+1 415 555 0132', 'basic'),",
    "  (2, 'Siobhán O''Halloran', 'siobhan.oh@gmail.com', '(212) 555-0187', 'trial'),",
    "  (3, 'Zsombor Vasquez', 'zvasquez@outlook.com', '+44 20 7946 0958', 'basic');",
  ),
  "src/sync.py": lines(
    "# Author: Ingeborg Thorvaldsen <ingeborg.thorvaldsen@posteo.de>",
    "import os",
    "",
    "RETRIES = 3",
    `GITHUB_TOKEN = "${github}"`,
    `ADMIN_PASSWORD = "${awkward[0]}$${awkward[1]}'${awkward[2]}\\\\&\`"`,
    `BACKUP_PASSWORD = '${awkward[3]}"(*)%${awkward[4]}'`,
    "",
    "",
    "def sync(user_name, password):",
    '    return os.path.join("/srv", user_name)',
  ),
};

/** What the provider must never see, in pieces that no escaping changes. */
export const PLANTED = [
  ...[stripe, github, mailToken, dbPassword, smtpPassword, ...awkward],
  ...[tlsKey, accountKey].flatMap((pem) => pem.split("\n").slice(1, -3)),
  ..."tobias.wendland Marguerite Okonkwo okonkwo Halloran siobhan.oh Zsombor Vasquez zvasquez".split(" "),
  ...["Ingeborg", "Thorvaldsen", "thorvaldsen", "555 0132", "555-0187", "7946 0958"],
];

export const GIT_ENV = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "ci"],
    [`GIT_${role}_EMAIL`, "ci@example.com"],
    [`GIT_${role}_DATE`, "2026-01-05T12:00:00Z"],
  ]),
);

const git = (folder: string, ...args: string[]) =>
  execFileSync("git", args, {
    cwd: folder,
    encoding: "utf8",
    env: { PATH: process.env.PATH, HOME: folder, ...GIT_ENV },
  });

export function writeFiles(folder: string, files: Record<string, string | object>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  }
}

export function createRepository(folder: string): void {
  writeFiles(folder, FILES);
  git(folder, "init", "--quiet", "--initial-branch=main");
  writeFiles(folder, { ".git/info/exclude": ".aider*\n" });
  git(folder, "add", ".");
  git(folder, "commit", "--quiet", "--message", "Start the shop");
}

/** Each file with a character for each byte, and the commits, whose hashes cover their files and messages. */
export function snapshotOf(folder: string): { files: Record<string, string>; log: string } {
  const names = git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0").filter(Boolean);
  const files = Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "latin1")]));
  return { files, log: git(folder, "log", "--format=%H %B") };
}

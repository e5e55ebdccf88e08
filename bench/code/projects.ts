// The projects whose source makes up the code corpus. No project is on both sides.
import { execSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";

export type Side = "learn" | "held-out";

export interface Project {
  side: Side;
  language: string;
  name: string;
  folder: string;
  files: RegExp;
}

const FILES: Record<string, RegExp> = {
  c: /\.[ch]$/,
  cpp: /\.(?:h|cc|tcc|hpp)$/,
  go: /\.go$/,
  java: /\.java$/,
  javascript: /(?<!\.min)\.[cm]?js$/,
  perl: /\.p[lm]$/,
  php: /\.php$/,
  python: /\.py$/,
  ruby: /\.rb$/,
  rust: /\.rs$/,
  shell: /\.(?:sh|bash|bats)$/,
  tcl: /\.tcl$/,
  typescript: /\.ts$/,
};

const CRATES = { serde_json: "1.0.140", tokio: "1.45.0", clap_builder: "4.5.40", hyper: "1.6.0", chrono: "0.4.41" };
const GO_MODULES = [
  "github.com/gin-gonic/gin@v1.10.0",
  "github.com/jackc/pgx/v5@v5.7.1",
  "github.com/spf13/cobra@v1.8.1",
];
const JARS = [
  "com.google.guava:guava:33.2.1-jre",
  "org.springframework:spring-web:6.1.10",
  "org.apache.commons:commons-lang3:3.14.0",
];
const DEBIAN = [
  "ruby-rack",
  "ruby-activerecord",
  "ruby-sinatra",
  "ruby-mail",
  "php-twig",
  "php-monolog",
  "php-symfony-http-foundation",
  "php-guzzlehttp-psr7",
];

const output = (command: string, cwd?: string): string => execSync(command, { cwd, encoding: "utf8" }).trim();

/** Downloads into `work` what the toolchains do not bring, each with its registry's own client. */
export function fetchPackages(work: string): void {
  mkdirSync(`${work}/crates/src`, { recursive: true });
  const crates = Object.entries(CRATES).map(([name, version]) => `${name} = "=${version}"\n`);
  writeFileSync(
    `${work}/crates/Cargo.toml`,
    `[package]\nname = "corpus"\nedition = "2021"\n[dependencies]\n${crates.join("")}`,
  );
  writeFileSync(`${work}/crates/src/lib.rs`, "");
  output("cargo vendor -q --respect-source-config", `${work}/crates`);
  output(`go mod download ${GO_MODULES.join(" ")}`, work);
  for (const jar of JARS) {
    const [, name, version] = jar.split(":");
    output(`mvn -q dependency:copy -Dartifact=${jar}:jar:sources -DoutputDirectory=.`, work);
    output(`unzip -qo ${name}-${version}-sources.jar -d ${name}`, work);
  }
  output(
    "unzip -qo $(ls -L /usr/lib/jvm/*/lib/src.zip 2>/dev/null | tail -1) 'java.base/*' 'java.sql/*' 'java.net.http/*' -d jdk",
    work,
  );
  output(`apt-get download -qq ${DEBIAN.join(" ")}`, work);
  for (const name of DEBIAN) output(`dpkg -x ${name}_*.deb ${name}`, work);
}

export function projects(work: string): Project[] {
  const go = output("go env GOROOT");
  const modules = GO_MODULES.map((module) => `${output("go env GOMODCACHE")}/${module}`);
  const python = output(`python3 -c "import sysconfig; print(sysconfig.get_path('stdlib'))"`);
  const under = (root: string, names: string): string[] => names.split(" ").map((name) => `${root}/${name}`);
  const site = `${python}/site-packages`;
  const folders: Record<string, [learn: string[], heldOut: string[]]> = {
    c: [under("/usr/include", "linux openssl X11"), under("/usr/include", "postgresql python3.11 freetype2 libxml2")],
    cpp: [under("/usr/include", "c++ unicode"), ["/usr/src/googletest", "/usr/include/llvm-14"]],
    go: [[...under(`${go}/src`, "net crypto database go"), modules[2]], modules.slice(0, 2)],
    java: [
      [...under(`${work}/jdk`, "java.base java.sql java.net.http"), `${work}/commons-lang3`],
      under(work, "guava spring-web"),
    ],
    javascript: [
      under("node_modules", "undici express google-auth-library"),
      under("node_modules", "ws postcss protobufjs miniflare"),
    ],
    perl: [under("/usr/share/perl/5.36.0", "CPAN Net"), under("/usr/share/perl/5.36.0", "Test2 Pod")],
    php: [under(work, "php-twig php-guzzlehttp-psr7"), under(work, "php-monolog php-symfony-http-foundation")],
    python: [
      [...under(python, "test asyncio"), ...under(site, "sympy requests flask docker")],
      under(site, "werkzeug pydantic networkx _pytest boto3 trio"),
    ],
    ruby: [under(work, "ruby-rack ruby-mail"), under(work, "ruby-activerecord ruby-sinatra")],
    rust: [
      under(`${work}/crates/vendor`, "serde_json tokio"),
      under(`${work}/crates/vendor`, "clap_builder hyper chrono"),
    ],
    shell: [[output("pyenv root")], ["/usr/share/doc/git/contrib", "/usr/share/bash-completion"]],
    tcl: [["/usr/share/tcltk/tcl8.6"], ["/usr/share/tcltk/tk8.6"]],
    typescript: [
      under("node_modules", "zod/src openai/src @types/node"),
      under("node_modules", "@anthropic-ai/sdk/src ajv/lib ai/src hono"),
    ],
  };
  return Object.entries(folders).flatMap(([language, sides]) =>
    sides.flatMap((list, side) =>
      list.map(
        (folder): Project => ({
          side: side === 0 ? "learn" : "held-out",
          language,
          name: folder.split("/").findLast((step) => !/^(?:src|lib|v\d.*)$/.test(step)) ?? folder,
          folder,
          files: FILES[language],
        }),
      ),
    ),
  );
}

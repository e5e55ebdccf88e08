// Where the corpus's projects come from: the toolchains, and each registry's own client for the rest.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { LATER_PACKAGES } from "./projects.ts";

const list = (names: string): string[] => names.split(/\s+/);

const CRATES = { serde_json: "1.0.140", tokio: "1.45.0", clap_builder: "4.5.40", hyper: "1.6.0", chrono: "0.4.41" };
const GO_MODULES = list(`gin-gonic/gin@v1.10.0 jackc/pgx/v5@v5.7.1 spf13/cobra@v1.8.1 redis/go-redis/v9@v9.7.0
  prometheus/client_golang@v1.20.5 go-playground/validator/v10@v10.22.1 gorilla/websocket@v1.5.3`);
const JARS = list(`com.google.guava:guava:33.2.1-jre org.springframework:spring-web:6.1.10
  org.apache.commons:commons-lang3:3.14.0 com.fasterxml.jackson.core:jackson-databind:2.17.2
  io.netty:netty-handler:4.1.112.Final org.junit.jupiter:junit-jupiter-api:5.10.3 org.apache.commons:commons-math3:3.6.1
  com.zaxxer:HikariCP:5.1.0 org.jsoup:jsoup:1.18.1 org.apache.kafka:kafka-clients:3.8.0 ch.qos.logback:logback-classic:1.5.6
  com.squareup.okhttp3:okhttp:4.12.0 org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.8.1
  org.scala-lang:scala-library:2.13.14 org.typelevel:cats-core_2.13:2.12.0
  com.google.code.gson:gson:2.11.0 org.mockito:mockito-core:5.12.0 org.apache.httpcomponents.client5:httpclient5:5.3.1
  io.micrometer:micrometer-core:1.13.2 redis.clients:jedis:5.1.3 com.squareup.retrofit2:retrofit:2.11.0
  commons-net:commons-net:3.11.1 org.apache.shiro:shiro-core:1.13.0`);
const DEBIAN =
  list(`ruby-rack ruby-activerecord ruby-sinatra ruby-mail ruby-nokogiri ruby-rspec-core ruby-devise ruby-sequel
  ruby-faraday ruby-redis libjs-jquery-ui php-twig php-monolog php-symfony-http-foundation php-guzzlehttp-psr7
  php-doctrine-dbal php-symfony-console libphp-phpmailer phpunit php-league-commonmark php-illuminate-database libfmt-dev
  nlohmann-json3-dev libeigen3-dev libspdlog-dev libyaml-cpp-dev rapidjson-dev erlang-cowlib erlang-jose elpa-magit
  elpa-company libjs-moment lua-penlight lua-socket libjs-jquery libjs-bootstrap4 libjs-d3 libjs-underscore python3-django
  python3-sqlalchemy python3-paramiko python3-celery python3-tornado ocaml libhugs-base-bundled guile-3.0-libs
  r-cran-ggplot2 texinfo nginx-common fail2ban ansible-core fish-common puppet-module-puppetlabs-stdlib
  libuv1-dev libevent-dev libsodium-dev libgit2-dev libsdl2-dev libprotobuf-dev libabsl-dev libtbb-dev catch2
  logrotate haproxy prometheus-alertmanager node-mdn-data osinfo-db mobile-broadband-provider-info
  docker-doc node-yargs erlang-p1-xmpp golang-github-sirupsen-logrus-dev golang-github-spf13-viper-dev
  golang-google-grpc-dev golang-github-miekg-dns-dev golang-github-hashicorp-raft-dev node-axios node-lodash
  node-marked eslint elpa-projectile libjs-select2.js lua-busted luarocks libjs-leaflet libjs-chart.js
  libmojolicious-perl libdbi-perl libmoose-perl php-symfony-yaml php-ramsey-uuid php-doctrine-orm composer
  python3-aiohttp python3-scrapy python3-rich python3-redis python3-alembic python3-httpx python3-sphinx python3-ldap3
  ruby-sidekiq ruby-actionpack puma ruby-capybara librust-regex-syntax-dev librust-rayon-dev librust-reqwest-dev
  librust-nom-dev librust-rustls-dev bats node-typescript`);

const output = (command: string, cwd?: string): string => execSync(command, { cwd, encoding: "utf8" }).trim();

function fetchCrates(folder: string): void {
  mkdirSync(`${folder}/src`, { recursive: true });
  const crates = Object.entries(CRATES).map(([name, version]) => `${name} = "=${version}"\n`);
  writeFileSync(
    `${folder}/Cargo.toml`,
    `[package]\nname = "corpus"\nedition = "2021"\n[dependencies]\n${crates.join("")}`,
  );
  writeFileSync(`${folder}/src/lib.rs`, "");
  output("cargo vendor -q --respect-source-config", folder);
}

/** Downloads into `work` whatever is not there yet. */
export function fetchPackages(work: string): void {
  const lacks = (name: string): boolean => !existsSync(`${work}/${name}`);
  if (lacks("crates/vendor")) fetchCrates(`${work}/crates`);
  output(`go mod download ${GO_MODULES.map((module) => `github.com/${module}`).join(" ")}`, work);
  for (const jar of JARS) {
    const [, name, version] = jar.split(":");
    if (!lacks(name)) continue;
    output(`mvn -q dependency:copy -Dartifact=${jar}:jar:sources -DoutputDirectory=.`, work);
    output(`unzip -qo ${name}-${version}-sources.jar -d ${name}`, work);
  }
  const sources = "$(ls -L /usr/lib/jvm/*/lib/src.zip 2>/dev/null | tail -1)";
  if (lacks("jdk")) output(`unzip -qo ${sources} 'java.base/*' 'java.sql/*' 'java.net.http/*' -d jdk`, work);
  const debs = [...DEBIAN, ...LATER_PACKAGES].filter(lacks);
  if (debs.length > 0) output(`apt-get download -qq ${debs.join(" ")}`, work);
  for (const name of debs) output(`dpkg -x ${name}_*.deb ${name}`, work);
}

/** The folders that projects lie under. */
export function rootsOf(work: string): Record<string, string> {
  const python = output(`python3 -c "import sysconfig; print(sysconfig.get_path('stdlib'))"`);
  return {
    work,
    python,
    site: `${python}/site-packages`,
    crates: `${work}/crates/vendor`,
    go: `${output("go env GOROOT")}/src`,
    modules: `${output("go env GOMODCACHE")}/github.com`,
    pyenv: output("pyenv root"),
    npm: "node_modules",
    usr: "/usr",
    var: "/var",
    include: "/usr/include",
    share: "/usr/share",
    perl: "/usr/share/perl/5.36.0",
  };
}

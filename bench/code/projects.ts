// The projects whose files make up the code corpus. No project is in two parts.

export type Part = "learn" | "round-1" | "round-2" | "round-3" | "round-4" | "round-5" | "round-6" | "held-out";

export interface Project {
  part: Part;
  kind: string;
  name: string;
  folder: string;
  files: RegExp;
}

const FILES: Record<string, RegExp> = {
  any: /^(?!.*\.(?:pyc|gz|png|gif|ico|so|a|o|mo|mgc|wasm|ttf|woff2?|zip|exe|cm\w+|go\.\w+|rd[bxs]|map)$)/,
  c: /\.[ch]$/,
  cmake: /\.cmake$/,
  config: /\.(?:ya?ml|toml|ini|cfg|conf|properties|service|pom|pc|policy|sample|rules)$/,
  cpp: /\.(?:h|cc|tcc|hpp)$/,
  data: /\.(?:json|xml|csv|tsv|tab|dat|txt)$/,
  docs: /\.(?:md|rst|pod)$|(?:^|\/)(?:README|CHANGE|HISTORY|NEWS|LICEN[CS]E|COPYING)[\w-]*(?:\.txt)?$/i,
  erlang: /\.[eh]rl$/,
  go: /\.go$/,
  java: /\.java$/,
  javascript: /(?<!\.min)\.[cm]?js$/,
  kotlin: /\.kt$/,
  lisp: /\.el$/,
  locale: /(?:locales?|lang|i18n)\/.*\.(?:[cm]?js|yml|py|vim)$/,
  log: /\.log$/,
  lua: /\.lua$/,
  minified: /\.min\.(?:js|css)$/,
  perl: /\.p[lm]$/,
  php: /\.php$/,
  python: /\.py$/,
  ruby: /\.rb$/,
  rust: /\.rs$/,
  scala: /\.scala$/,
  shell: /\.(?:sh|bash|bats)$/,
  sql: /\.sql$/,
  tcl: /\.tcl$/,
  typescript: /\.ts$/,
  vim: /\.vim$/,
};

/** Folders by kind of file. `root:a,b` is two folders under one of the roots. */
const LEARN: Record<string, string> = {
  c: "include:linux,openssl,X11,postgresql,python3.11,freetype2,libxml2",
  cpp: "include:c++,unicode,llvm-14 usr:src/googletest",
  go: "go:net,crypto,database,go modules:spf13/cobra@v1.8.1,gin-gonic/gin@v1.10.0,jackc/pgx",
  java: "work:jdk/java.base,jdk/java.sql,jdk/java.net.http,commons-lang3,guava,spring-web",
  javascript: "npm:undici,express,google-auth-library,ws,postcss,protobufjs,miniflare",
  perl: "perl:CPAN,Net,Test2,Pod",
  php: "work:php-twig,php-guzzlehttp-psr7,php-monolog,php-symfony-http-foundation",
  python: "python:test,asyncio site:sympy,requests,flask,docker,werkzeug,pydantic,networkx,_pytest,boto3,trio",
  ruby: "work:ruby-rack,ruby-mail,ruby-activerecord,ruby-sinatra",
  rust: "crates:serde_json,tokio,clap_builder,hyper,chrono",
  shell: "pyenv:. share:doc/git/contrib,bash-completion",
  tcl: "share:tcltk/tcl8.6,tcltk/tk8.6",
  typescript: "npm:zod/src,openai/src,@types/node,@anthropic-ai/sdk/src,ajv/lib,ai/src,hono",
};

/** These are dealt to the other parts in turn, so that nobody chooses where a project goes. */
const DEALT: Record<string, string> = {
  c: "include:GL,nspr,xcb,tirpc,xmlsec1,rdma,sound,xen,nettle,libxslt,ncursesw,readline",
  cmake: "share:cmake-3.25",
  config: "share:maven-repo,polkit-1,postgresql-common,alsa usr:lib/systemd",
  cpp: "work:libfmt-dev,nlohmann-json3-dev,libeigen3-dev,libspdlog-dev,libyaml-cpp-dev,rapidjson-dev",
  data: "site:botocore,cfnlint,samtranslator share:iso-codes,mime,X11/xkb,zoneinfo,glib-2.0 npm:mime-db",
  docs: "site:awscli npm:markdown-it,bignumber.js,commander,argparse,iconv-lite,@vitest,qs perl:Locale share:cmake-3.25/Help work:crates/vendor/bumpalo,crates/vendor/cc",
  erlang: "work:erlang-cowlib,erlang-jose",
  go: "go:archive,image,text,time,debug,compress,syscall,regexp modules:redis/go-redis,prometheus/client_golang@v1.20.5,go-playground/validator,gorilla/websocket@v1.5.3",
  java: "work:jackson-databind,netty-handler,junit-jupiter-api,commons-math3,HikariCP,jsoup,kafka-clients,logback-classic",
  javascript: "npm:@babel,chai,semver,sharp,source-map-js,node-fetch,wrangler,picomatch,unenv,fast-check",
  kotlin: "work:okhttp,kotlinx-coroutines-core-jvm",
  lisp: "work:elpa-magit,elpa-company",
  locale: "work:libjs-jquery-ui,libjs-moment,python3-django",
  log: "var:log",
  lua: "work:lua-penlight,lua-socket",
  minified: "work:libjs-jquery,libjs-bootstrap4,libjs-d3,libjs-underscore",
  perl: "perl:TAP,IO,Text,Archive share:perl5/Dpkg,perl5/LWP,perl5/Mail",
  php: "work:php-doctrine-dbal,php-symfony-console,libphp-phpmailer,phpunit,php-league-commonmark,php-illuminate-database",
  python:
    "site:click,graphql,jsonschema,pexpect,pyparsing,s3transfer,traitlets,pyasn1,aws_xray_sdk,parso,joserfc,antlr4 python:xml,multiprocessing,tkinter,http work:python3-sqlalchemy,python3-paramiko,python3-celery,python3-tornado",
  ruby: "work:ruby-nokogiri,ruby-rspec-core,ruby-devise,ruby-sequel,ruby-faraday,ruby-redis",
  rust: "crates:gimli,object,http,memchr,wasm-bindgen,windows-sys,backtrace,bytes,futures-util,serde_derive",
  scala: "work:scala-library,cats-core_2.13",
  sql: "share:postgresql",
  typescript: "npm:@cloudflare,@poppinss,@noble,@ai-sdk,stdnum,gaxios,htmlparser2,rolldown,lru-cache,undici-types",
  vim: "share:vim",
};
/** Every kind of file in these. */
const ROUND_3: Record<string, string> = {
  any: [
    "share:aclocal,gettext,groff,i18n,source-highlight,gdb,zsh,gitweb,gtk-doc,publicsuffix,distro-info,common-licenses,fontconfig,dbus-1,metainfo,drirc.d,misc,xml,applications,lintian,emacs,google-cloud-sdk",
    "site:moto,pygments,docutils,dateutil,jedi,IPython,mpmath,setuptools,cryptography,charset_normalizer,pycparser,libcst",
    "npm:playwright-core,vite,libphonenumber-js,ibantools,entities,@google,@copilotkit,@speed-highlight,sql.js,youch",
    "go:cmd,runtime,encoding,math,html,mime,vendor crates:libc,js-sys perl:unicore,Unicode,Module,ExtUtils,I18N python:idlelib,lib2to3,encodings",
    "include:node,nss,valgrind,x86_64-linux-gnu",
    "work:ocaml,libhugs-base-bundled,guile-3.0-libs,r-cran-ggplot2,texinfo,nginx-common,fail2ban,ansible-core,fish-common,puppet-module-puppetlabs-stdlib",
  ].join(" "),
};
const TURNS: Part[] = ["round-4", "round-1", "round-4", "round-2"];

const ROUND_5: Record<string, string> = {
  c: "work:libuv1-dev,libevent-dev,libsodium-dev,libgit2-dev,libsdl2-dev",
  cpp: "work:libprotobuf-dev,libabsl-dev,libtbb-dev,catch2",
  config: "work:logrotate,haproxy,prometheus-alertmanager",
  data: "work:node-mdn-data,osinfo-db,mobile-broadband-provider-info",
  docs: "work:docker-doc,node-yargs",
  erlang: "work:erlang-p1-xmpp",
  go: "work:golang-github-sirupsen-logrus-dev,golang-github-spf13-viper-dev,golang-google-grpc-dev,golang-github-miekg-dns-dev,golang-github-hashicorp-raft-dev",
  javascript: "work:node-axios,node-lodash,node-marked,eslint",
  lisp: "work:elpa-projectile",
  locale: "work:libjs-select2.js",
  lua: "work:lua-busted,luarocks",
  minified: "work:libjs-leaflet,libjs-chart.js",
  perl: "work:libmojolicious-perl,libdbi-perl,libmoose-perl",
  php: "work:php-symfony-yaml,php-ramsey-uuid,php-doctrine-orm,composer",
  python:
    "work:python3-aiohttp,python3-scrapy,python3-rich,python3-redis,python3-alembic,python3-httpx,python3-sphinx,python3-ldap3",
  ruby: "work:ruby-sidekiq,ruby-actionpack,puma,ruby-capybara",
  rust: "work:librust-regex-syntax-dev,librust-rayon-dev,librust-reqwest-dev,librust-nom-dev,librust-rustls-dev",
  shell: "work:bats",
  typescript: "work:node-typescript",
  java: "work:gson,mockito-core,httpclient5,micrometer-core",
};

const ROUND_6: Record<string, string> = {
  c: "work:libcurl4-openssl-dev,libarchive-dev,libzmq3-dev,libpcap0.8-dev,libcairo2-dev",
  cpp: "work:libcli11-dev,libtoml11-dev,libcereal-dev,libpoco-dev",
  config: "work:supervisor,unbound,tinyproxy",
  data: "work:node-css-color-names,node-spdx-license-ids,libwacom-common",
  docs: "work:node-ws,mocha,git-extras",
  erlang: "work:erlang-p1-yaml,erlang-lager",
  go: "work:golang-github-gorilla-mux-dev,golang-go.uber-zap-dev,golang-github-lib-pq-dev,golang-github-stretchr-testify-dev,golang-github-golang-jwt-jwt-dev",
  javascript: "work:handlebars,node-async,rollup,webpack",
  lisp: "work:elpa-flycheck",
  locale: "work:python3-wtforms,ruby-rails-i18n",
  lua: "work:lua-luassert,lua-ldoc",
  minified: "work:libjs-backbone,libjs-vue",
  perl: "work:libdatetime-perl,libplack-perl,libtemplate-perl",
  php: "work:php-symfony-mailer,php-nesbot-carbon,php-league-flysystem,php-slim-psr7",
  python:
    "work:python3-fastapi,python3-marshmallow,python3-psycopg2,python3-kombu,python3-bottle,python3-gunicorn,python3-peewee,python3-stripe",
  ruby: "work:ruby-grape,ruby-jwt,ruby-liquid,ruby-webmock",
  rust: "work:librust-toml-dev,librust-crossbeam-channel-dev,librust-url-dev,librust-rand-dev,librust-tracing-dev",
  shell: "work:shunit2",
  typescript: "work:node-rx",
};

/** Scored once, with the detector frozen. Whoever mends what it shows needs a new one. */
const HELD_OUT: Record<string, string> = {
  c: "work:libssh2-1-dev,libmosquitto-dev,libhiredis-dev,libjansson-dev,libusb-1.0-0-dev",
  cpp: "work:libpqxx-dev,libcpp-httplib-dev,libpugixml-dev,libmsgpack-cxx-dev",
  config: "work:mosquitto,rsyslog,redis-server,grub-common,cloud-init",
  data: "work:node-caniuse-db",
  docs: "work:node-got",
  erlang: "work:erlang-p1-mysql",
  go: "work:golang-github-go-sql-driver-mysql-dev,golang-github-labstack-echo-dev,golang-golang-x-oauth2-dev,golang-github-minio-minio-go-v7-dev,golang-github-urfave-cli-v2-dev,golang-github-go-chi-chi-dev",
  javascript: "work:node-jsdom,node-tar,node-request,node-superagent,node-mysql",
  lisp: "work:elpa-helm",
  locale: "work:ruby-doorkeeper-i18n",
  lua: "work:lua-http,lua-argparse",
  minified: "work:libjs-underscore.string,libjs-mustache",
  perl: "work:libdancer2-perl,libnet-ldap-perl,libpath-tiny-perl",
  php: "work:php-symfony-security-core,php-predis,php-symfony-validator,php-symfony-routing",
  python:
    "work:python3-pymongo,python3-starlette,python3-oauthlib,python3-pika,python3-djangorestframework,python3-elasticsearch,python3-arrow,python3-invoke",
  ruby: "work:ruby-octokit,ruby-omniauth,ruby-net-ssh,ruby-kramdown",
  rust: "work:librust-hashbrown-dev,librust-uuid-dev,librust-rusqlite-dev,librust-git2-dev,librust-csv-dev",
  shell: "work:dehydrated",
  typescript: "work:node-redis,node-graphql",
};
/** From Maven, where the rest of that part is from Debian. */
const HELD_OUT_JAVA = { java: "work:jedis,retrofit,commons-net,shiro-core" };

/** The Debian packages of the parts that have no other source. */
export const LATER_PACKAGES: string[] = [ROUND_6, HELD_OUT].flatMap((table) =>
  Object.values(table).flatMap((group) => group.replace("work:", "").split(",")),
);

function listed(table: Record<string, string>, roots: Record<string, string>): Omit<Project, "part">[] {
  return Object.entries(table).flatMap(([kind, groups]) =>
    groups.split(" ").flatMap((group) => {
      const [root, paths] = group.split(":");
      return paths.split(",").map((path) => ({
        kind,
        name: path.replaceAll("/", "-"),
        folder: `${roots[root]}/${path}`,
        files: FILES[kind],
      }));
    }),
  );
}

export const projects = (roots: Record<string, string>): Project[] => [
  ...listed(LEARN, roots).map((project): Project => ({ ...project, part: "learn" })),
  ...listed(ROUND_3, roots).map((project): Project => ({ ...project, part: "round-3" })),
  ...listed(ROUND_5, roots).map((project): Project => ({ ...project, part: "round-5" })),
  ...listed(ROUND_6, roots).map((project): Project => ({ ...project, part: "round-6" })),
  ...listed({ ...HELD_OUT, ...HELD_OUT_JAVA }, roots).map((project): Project => ({ ...project, part: "held-out" })),
  ...listed(DEALT, roots).map((project, at) => ({ ...project, part: TURNS[at % TURNS.length] })),
];

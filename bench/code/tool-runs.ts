// Commands whose output joins the code corpus. Failures are wanted: they print errors and stack traces.
import type { Part } from "./projects.ts";

const PYTHON_TRACES = (calls: string[]): string => calls.map((call) => `python3 -c '${call}'`).join("; ");

/** Shell commands by name. They run in the folder that packages were downloaded to; `$WEIR` is this project. */
export const TOOL_RUNS: Record<Part, Record<string, string>> = {
  learn: {
    "git-log": 'git -C "$WEIR" log --stat -n 150 5df2dc6',
    pip: "pip list -v; pip install --dry-run --ignore-installed opencv-python flask celery; pip show -f requests",
    npm: 'npm ls --all --prefix "$WEIR"; npm view express',
    gcc: "gcc -fsyntax-only -x c /usr/include/unicode/unistr.h /usr/include/c++/*/bits/stl_map.h 2>&1 | head -1200",
    "go-test": "go test -v -short container/list container/heap path",
    javac: "javac -d classes commons-lang3/org/apache/commons/lang3/time/*.java",
    "python-trace": PYTHON_TRACES([
      'import requests; requests.get("nope")',
      'import sympy; sympy.sympify("1+*")',
      'import json; json.loads("{")',
    ]),
    unittest: "python3 -m unittest -v test.test_textwrap test.test_csv",
    "node-trace": `node -e 'require("nope")'; node -e 'new URL("x")'`,
    ls: "ls -la /usr/bin /usr/share",
    "git-log-2": 'git -C "$(pyenv root)" log --stat -n 20 | head -1500',
    "pip-2": "pip install --dry-run --ignore-installed django pandas httpx boto3; pip show -f werkzeug",
    "npm-2": "npm ls --all -g; npm view webpack; npm view eslint",
    "g++":
      "g++ -fsyntax-only -std=c++98 -I/usr/include/llvm-14 /usr/include/llvm-14/llvm/ADT/StringRef.h 2>&1 | head -1200",
    rustc:
      "rustc --edition 2021 --crate-type lib --emit metadata crates/vendor/hyper/src/lib.rs --cfg 'feature=\"http1\"' 2>&1 | head -1500; cargo tree --manifest-path crates/Cargo.toml",
    "javac-2": "javac -d classes guava/com/google/common/cache/*.java",
    maven: "mvn -B -X -o nope:nope",
    pytest:
      "python3 -m pytest -v -p no:cacheprovider --pyargs networkx.algorithms.tests.test_dag networkx.generators.tests.test_small",
    "python-trace-2": PYTHON_TRACES([
      "import networkx as n; n.shortest_path(n.Graph(), 1, 2)",
      'import pydantic; pydantic.TypeAdapter(int).validate_python("x")',
    ]),
    dpkg: "dpkg -l",
  },
  "round-1": {
    "apt-show": "apt-cache show nginx redis-server imagemagick ffmpeg emacs-nox | head -1500",
    readelf: "readelf -aW /usr/bin/make | head -1500",
    "git-help": "git help -a; git config --list --show-origin --system",
    "grep-go": 'grep -rn "TODO" "$(go env GOROOT)/src/reflect" "$(go env GOROOT)/src/internal" | head -600',
    "java-settings": "java -XX:+PrintFlagsFinal -XshowSettings:all -version",
    "python-imports": "python3 -X importtime -c 'import jsonschema, click'",
  },
  "round-2": {
    "curl-help": "curl --help all; tar --help; gpg --help",
    fonts: "fc-list; locale -a; iconv -l",
    "find-share": "find /usr/share/zoneinfo /usr/share/i18n /usr/share/icons | head -4000",
    "diff-syn": "diff -ru crates/vendor/syn-2* crates/vendor/syn | head -4000",
    cmake: "cmake --system-information | head -1500",
  },
  "round-3": {},
  "held-out": {
    "apt-search": "apt-cache search server | head -1200",
    strings: "strings -n 12 /usr/bin/perl | head -3000",
    "grep-errors": "grep -rnE 'raise |throw |TODO' python3-pymongo ruby-net-ssh php-predis | head -900",
    "go-doc": "go doc -all net/url; go doc -all testing",
    "go-test": "go test -v -short container/ring unicode/utf16 text/tabwriter",
    javap: "javap -p -c java.time.Duration | head -2000",
  },
  "round-6": {
    "apt-show": "apt-cache search library | head -1200",
    strings: "strings -n 12 /usr/bin/curl | head -3000",
    "grep-python": "grep -rnE 'raise |TODO' python3-kombu python3-fastapi ruby-grape | head -900",
    "go-doc": "go doc -all os/exec; go doc -all bufio",
    readelf: "readelf -aW /usr/bin/make | head -1500",
  },
  "round-5": {
    "apt-search": "apt-cache search editor | head -1200",
    strings: "strings -n 12 /usr/bin/git | head -4000",
    "grep-ruby": "grep -rnE 'raise|TODO' ruby-sidekiq puma ruby-capybara | head -900",
    "go-list": "go list -deps -json net/http | head -4000",
    perldoc: "perl -V; perl -MO=Deparse libdbi-perl/usr/bin/dbiprof",
    "python-dis": "python3 -m dis python3-httpx/usr/lib/python3/dist-packages/httpx/_auth.py",
    "gcc-errors":
      "g++ -fsyntax-only -std=c++03 -Ilibabsl-dev/usr/include libabsl-dev/usr/include/absl/strings/str_cat.h 2>&1 | head -900",
    changelog: "zcat puma/usr/share/doc/*/changelog.gz node-axios/usr/share/doc/*/changelog.gz | head -c 120000",
  },
  "round-4": {
    "apt-depends": "apt-cache depends --recurse --no-recommends --no-suggests postgresql | head -4000",
    objdump: "objdump -dC /usr/bin/xz | head -2000; nm -DC /usr/lib/x86_64-linux-gnu/libstdc++.so.6 | head -800",
    "gcc-help": "gcc --help=warnings --help=target; openssl list -digest-algorithms -cipher-algorithms",
    "grep-python": "grep -rnE 'XXX|FIXME' python3-tornado python3-sqlalchemy ruby-sequel elpa-magit",
    "go-doc": "go doc -all sync; go doc -all log/slog; go env",
    javap: "javap -p -c java.util.concurrent.ConcurrentHashMap | head -3000",
    "python-verbose": "python3 -v -c 'import xml.dom.minidom'; python3 -m pydoc argparse",
    find: "find phpunit php-league-commonmark -ls",
    certificates:
      "for each in $(ls /usr/share/ca-certificates/mozilla/* | head -25); do openssl x509 -text -noout -in $each; done",
    system: "lscpu; df -h; dpkg -L vim-runtime | head -1500",
  },
};

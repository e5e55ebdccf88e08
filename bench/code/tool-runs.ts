// Commands whose output joins the code corpus. Failures are wanted: they print errors and stack traces.
import type { Side } from "./projects.ts";

const PYTHON_TRACES = (calls: string[]): string => calls.map((call) => `python3 -c '${call}'`).join("; ");

/** Shell commands by name. They run in the folder that packages were downloaded to; `$WEIR` is this project. */
export const TOOL_RUNS: Record<Side, Record<string, string>> = {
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
  },
  "held-out": {
    "git-log": 'git -C "$(pyenv root)" log --stat -n 20 | head -1500',
    pip: "pip install --dry-run --ignore-installed django pandas httpx boto3; pip show -f werkzeug",
    npm: "npm ls --all -g; npm view webpack; npm view eslint",
    "g++":
      "g++ -fsyntax-only -std=c++98 -I/usr/include/llvm-14 /usr/include/llvm-14/llvm/ADT/StringRef.h 2>&1 | head -1200",
    rustc:
      "rustc --edition 2021 --crate-type lib --emit metadata crates/vendor/hyper/src/lib.rs --cfg 'feature=\"http1\"' 2>&1 | head -1500; cargo tree --manifest-path crates/Cargo.toml",
    javac: "javac -d classes guava/com/google/common/cache/*.java",
    maven: "mvn -B -X -o nope:nope",
    pytest:
      "python3 -m pytest -v -p no:cacheprovider --pyargs networkx.algorithms.tests.test_dag networkx.generators.tests.test_small",
    "python-trace": PYTHON_TRACES([
      "import networkx as n; n.shortest_path(n.Graph(), 1, 2)",
      'import pydantic; pydantic.TypeAdapter(int).validate_python("x")',
    ]),
    dpkg: "dpkg -l",
  },
};

"""Times Presidio's default recognizers on the JSON list of texts on standard input."""

import json
import sys
import time

import tldextract
from presidio_analyzer import AnalyzerEngine

# Presidio's email check would otherwise fetch the public suffix list.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)


def main() -> None:
    texts: list[str] = json.load(sys.stdin)
    analyzer = AnalyzerEngine()
    analyzer.analyze("Warm up by writing to Mia Li at mia@acme.io.", language="en")
    started = time.perf_counter()
    findings = sum(len(analyzer.analyze(text, language="en")) for text in texts)
    json.dump({"seconds": time.perf_counter() - started, "findings": findings}, sys.stdout)


if __name__ == "__main__":
    main()

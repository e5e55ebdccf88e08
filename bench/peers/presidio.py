"""Runs Presidio's default recognizers over the JSON list of texts on standard input. Usage: presidio.py LANGUAGE"""

import json
import sys
import time

import tldextract
from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import NlpEngineProvider

# Presidio's email check would otherwise fetch the public suffix list.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)

MODELS = {"en": "en_core_web_lg", "zh": "zh_core_web_md", "de": "de_core_news_md"}


def analyzer_for(language: str) -> AnalyzerEngine:
    models = [{"lang_code": language, "model_name": MODELS[language]}]
    engine = NlpEngineProvider(nlp_configuration={"nlp_engine_name": "spacy", "models": models}).create_engine()
    analyzer = AnalyzerEngine(nlp_engine=engine, supported_languages=[language])
    analyzer.analyze("Warm up by writing to Mia Li at mia@acme.io.", language=language)
    return analyzer


def in_utf16(text: str, offset: int) -> int:
    return len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2


def main() -> None:
    language = sys.argv[1]
    texts: list[str] = json.load(sys.stdin)
    analyzer = analyzer_for(language)
    started = time.perf_counter()
    results = [analyzer.analyze(text, language=language) for text in texts]
    seconds = time.perf_counter() - started
    findings = [
        [{"start": in_utf16(text, r.start), "end": in_utf16(text, r.end), "type": r.entity_type} for r in found]
        for text, found in zip(texts, results)
    ]
    json.dump({"seconds": seconds, "findings": findings}, sys.stdout)


if __name__ == "__main__":
    main()

"""Serves the two routes of Presidio's containers that LiteLLM calls, on loopback. Usage: presidio_server.py PORT"""

import json
import sys

from flask import Flask, request
from presidio import analyzer_for
from presidio_anonymizer import AnonymizerEngine, RecognizerResult

app = Flask(__name__)
analyzer = analyzer_for("en")
anonymizer = AnonymizerEngine()


@app.post("/analyze")
def analyze() -> list[dict]:
    results = analyzer.analyze(request.json["text"], language="en")
    return [{"entity_type": r.entity_type, "start": r.start, "end": r.end, "score": r.score} for r in results]


@app.post("/anonymize")
def anonymize() -> dict:
    results = [RecognizerResult.from_json(result) for result in request.json["analyzer_results"]]
    return json.loads(anonymizer.anonymize(request.json["text"], results).to_json())


app.run("127.0.0.1", int(sys.argv[1]))

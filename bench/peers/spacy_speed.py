"""Times a spaCy model on the JSON list of texts on standard input. Usage: spacy_speed.py MODEL_DIR"""

import json
import sys
import time

import spacy


def seconds_for(model: spacy.Language, texts: list[str]) -> float:
    list(model.pipe(texts[:5]))
    started = time.perf_counter()
    list(model.pipe(texts))
    return time.perf_counter() - started


def main() -> None:
    texts: list[str] = json.load(sys.stdin)
    # Finding names needs no lemmas, and each version of the Russian model wants another library for them.
    model = spacy.load(sys.argv[1], exclude=["lemmatizer"])
    whole = seconds_for(model, texts)
    shares_vectors = "tok2vec" in model.pipe_names and "ner" in model.get_pipe("tok2vec").listening_components
    model.select_pipes(enable=["tok2vec", "ner"] if shares_vectors else ["ner"])
    json.dump({"whole": whole, "names": seconds_for(model, texts)}, sys.stdout)


if __name__ == "__main__":
    main()

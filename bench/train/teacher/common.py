"""What the word lists need: spaCy's vectors, word clusters and scores that never saw their own word."""

import json
import re
import unicodedata
import zlib
from pathlib import Path

import numpy as np
import srsly
from sklearn.cluster import MiniBatchKMeans
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

SEED = 1
FOLDS = 6
TEXT = Path(__file__).parent.parent / "text"


def string_id(word: str) -> int:
    """MurmurHash64A with seed 1, by which spaCy keys its vectors."""
    mask, factor, data = 2**64 - 1, 0xC6A4A7935BD1E995, word.encode("utf8", "replace")
    state = 1 ^ (len(data) * factor & mask)
    whole = len(data) // 8 * 8
    for at in range(0, whole, 8):
        block = int.from_bytes(data[at : at + 8], "little") * factor & mask
        state = (state ^ ((block ^ block >> 47) * factor & mask)) * factor & mask
    if whole < len(data):
        state = (state ^ int.from_bytes(data[whole:], "little")) * factor & mask
    state = (state ^ state >> 47) * factor & mask
    return state ^ state >> 47


def read_vectors(model: Path) -> tuple[dict[str, int], np.ndarray]:
    """Each word's row, most frequent first, and the rows at unit length."""
    vocab = model / "vocab"
    words = {string_id(word): word for word in json.loads((vocab / "strings.json").read_text())}
    keys = srsly.read_msgpack(vocab / "key2row")
    vectors = np.load(vocab / "vectors")
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    return {words[key]: row for key, row in keys.items() if key in words}, vectors


def plain_letters(word: str) -> str:
    return "".join(unicodedata.normalize("NFD", letter)[0] for letter in word).lower()


def read_rows(path: Path) -> list[dict]:
    """Rows of JSON, with two spaces for each character that takes two units, since offsets are in UTF-16."""
    rows = [json.loads(line) for line in path.read_text().split("\n") if line]
    return [{"spans": [], **row, "text": re.sub(r"[\U00010000-\U0010ffff]", "  ", row["text"])} for row in rows]


def read_table(path: Path, separator: str = "\t") -> list[list[str]]:
    return [line.split(separator) for line in path.read_text().splitlines() if line]


def read_slot(file: str, slot: str) -> list[str]:
    lines = [line.split(" ", 1) for line in (TEXT / file).read_text().splitlines()]
    return [item for name, items in lines if name == "@" + slot for item in items.split("{")[0].split("|") if item]


def cluster(sample: np.ndarray, vectors: np.ndarray, count: int) -> np.ndarray:
    return MiniBatchKMeans(count, random_state=SEED, batch_size=4096, n_init=1).fit(sample).predict(vectors)


def cross_scores(words: list[str], inputs: np.ndarray, examples: list[tuple[int, int]], networks: int = 3) -> np.ndarray:
    """Class probabilities of each word, from a model that was not shown that word.

    Otherwise the tagger would learn to trust scores that are only that good on the training text.
    """
    fold = np.array([zlib.crc32(word.encode()) % FOLDS for word in words])
    rows, labels = np.array(examples).T
    scores = np.zeros((len(words), labels.max() + 1))
    for held in range(FOLDS):
        shown = fold[rows] != held
        models = [
            LogisticRegression(C=0.3, max_iter=60),
            *(MLPClassifier((64,), alpha=0.1, max_iter=12, batch_size=128, random_state=SEED + run) for run in range(networks)),
        ]
        for model in models:
            model.fit(inputs[rows[shown]], labels[shown])
            scores[fold == held] += model.predict_proba(inputs[fold == held]) / len(models)
    return scores


def level(value: float, low: float, high: float, levels: int) -> int:
    return int(min(levels - 1, max(0, (value - low) / (high - low) * levels)))


def odds_level(probability: float, low: float, high: float, levels: int) -> int:
    return level(np.log((probability + 1e-6) / (1 - probability + 1e-6)), low, high, levels)

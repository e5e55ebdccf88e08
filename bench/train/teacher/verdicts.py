"""A language model's verdicts on the commoner words that the vectors leave in doubt. They are kept as hashes."""

import hashlib

import numpy as np
from common import read_slot

OTHER, PERSON, PLACE = range(3)
CLASSES = {"person": PERSON, "place": PLACE, "other": OTHER}
# The chances that a word with each verdict is a person's name, and a place's.
CHANCES = {"person": (0.97, 0.02), "place": (0.03, 0.92), "mixed": (0.5, 0.15), "other": (0.02, 0.03)}
TRUST = 0.65


def read_verdicts(language: str, words: list[str]) -> dict[int, str]:
    """The verdict on each word that has one, by its place in `words`."""
    kinds = {label: kind for kind in CHANCES for label in read_slot("word-verdicts.txt", f"{language}_{kind}")}
    labels = (hashlib.sha256(f"name {word}".encode()).hexdigest()[:10] for word in words)
    return {at: kinds[label] for at, label in enumerate(labels) if label in kinds}


def corrected(examples: list[tuple[int, int]], verdicts: dict[int, str]) -> list[tuple[int, int]]:
    """A verdict replaces whatever else was said of its word."""
    judged = [(at, CLASSES[kind]) for at, kind in verdicts.items() if kind in CLASSES]
    return [(at, label) for at, label in examples if at not in verdicts] + judged


def blended(scores: np.ndarray, verdicts: dict[int, str]) -> np.ndarray:
    """Moves each judged word's log odds towards its verdict."""
    log_odds = lambda chance: np.log((chance + 1e-6) / (1 - chance + 1e-6))
    cells = np.ix_(list(verdicts), [PERSON, PLACE])
    judged = np.array([CHANCES[kind] for kind in verdicts.values()]).reshape(-1, 2)
    scores[cells] = 1 / (1 + np.exp(-TRUST * log_odds(judged) - (1 - TRUST) * log_odds(scores[cells])))
    return scores

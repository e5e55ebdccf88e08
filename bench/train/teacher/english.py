"""Prints the traits of English words. Usage: english.py DATA_DIR EN_CORE_WEB_LG_DIR"""

import gzip
import json
import math
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import spacy_lookups_data
from common import cluster, cross_scores, level, odds_level, read_rows, read_slot, read_table, read_vectors
from common import plain_letters as fold
from verdicts import blended, corrected, read_verdicts

WORDS = 150_000
FLOOR = -20.5  # The log probability of a word that was never counted.
OTHER, PERSON, PLACE, ORG = range(4)
WORD = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]+")
TITLES = {"mr", "mrs", "ms", "miss", "dr"}


def name_ranks(names: list[str], common: list[str], bounds: tuple[int, int]) -> dict[str, int]:
    ranks = {fold(name): 1 + (at < bounds[0]) + (at < bounds[1]) for at, name in reversed(list(enumerate(names)))}
    for word in WORD.findall(" ".join(common)):
        if word[0].isupper():
            ranks[fold(word)] = max(2, ranks.get(fold(word), 0))
    return ranks


def labelled_words(data: Path):
    """Each word of the labelled text, with its class."""
    for name in ["btc-train", "wnut17-train", "wikigold", "tab144-train"]:
        for row in read_rows(data / "train" / f"{name}.jsonl"):
            for match in re.finditer(r"(?<![\w@#/.])" + WORD.pattern + r"(?![\w/])", row["text"]):
                kind = next((s["type"] for s in row["spans"] if s["start"] <= match.start() < s["end"]), None)
                label = {"person": PERSON, "location": PLACE, "org": ORG}.get(kind, OTHER)
                yield match[0], OTHER if match[0].lower() in TITLES else label


def main(data: Path, model: Path) -> None:
    rows, vectors = read_vectors(model)
    counts = json.load(gzip.open(Path(spacy_lookups_data.__file__).parent / "data/en_lexeme_prob.json.gz"))
    lists = data / "lists"
    column = lambda file, at, separator="\t": [row[at] for row in read_table(lists / file, separator) if len(row) > at]
    given = name_ranks(column("en-first-ssa-1940-2020.tsv", 0), column("world-forenames.csv", -1, ","), (15000, 1500))
    family = name_ranks(column("en-surnames-census1990.tsv", 0), column("world-surnames.csv", 5, ","), (15000, 1500))

    lower, title, upper = (defaultdict(lambda: FLOOR) for _ in range(3))
    forms = defaultdict(dict)
    for word, chance in counts.items():
        if WORD.fullmatch(word):
            table = lower if word.islower() else upper if word.isupper() and len(word) > 1 else title
            table[fold(word)] = max(table[fold(word)], chance)
    for word, row in rows.items():
        if WORD.fullmatch(word):
            forms[fold(word)].setdefault("lower" if word.islower() else "upper" if word.isupper() else "title", row)

    def worth(word: str) -> float:
        listed = max(given.get(word, 0), family.get(word, 0))
        named = title[word] > lower[word]
        return max(lower[word], title[word], upper[word] - 1) + 1.2 * listed + named + 1.2 * (word in forms)

    words = sorted(sorted(w for w in {*forms, *given, *family} if WORD.fullmatch(w)), key=worth, reverse=True)[:WORDS]
    words.sort(key=lambda word: -max(lower[word], title[word]))
    index = {word: at for at, word in enumerate(words)}

    def vector(word: str, *order: str) -> np.ndarray:
        return next((vectors[forms[word][form]] for form in order if form in forms[word]), np.zeros(300, "f"))

    capital = np.array([vector(word, "title", "upper", "lower") for word in words])
    small = np.array([vector(word, "lower", "title", "upper") for word in words])
    facts = np.array(
        [
            [(title[w] - lower[w]) / 3, (title[w] + 15) / 4, (lower[w] + 15) / 4, "title" in forms[w], "lower" in forms[w]]
            + [min(2, upper[w] - max(title[w], lower[w])) / 3]
            + [given.get(w, 0) == rank for rank in (1, 2, 3)]
            + [family.get(w, 0) == rank for rank in (1, 2, 3)]
            for w in words
        ],
        "f",
    )

    seen = Counter((fold(word), label) for word, label in labelled_words(data) if word[0].isupper())
    totals = Counter()
    for (word, _), count in seen.items():
        totals[word] += count
    for slot, label in [("given", PERSON), ("family", PERSON), ("tech", ORG), ("verb", OTHER), ("noun", OTHER)]:
        for word in map(fold, read_slot("fillers-en.txt", slot)):
            seen[word, label] += 1
            totals[word] += 1
    for word in {fold(w) for name in read_slot("figures.txt", "famous") for w in WORD.findall(name) if len(w) > 3}:
        seen[word, PERSON] += 1
        totals[word] += 1
    # The labelled text has only a few thousand names, so the lists add those that are seldom anything else.
    notable = [fold(word) for name in column("notable-people-pantheon.tsv", 0)[1::2] if " of " not in name for word in WORD.findall(name)[-1:]]
    towns = [fold(town) for town in column("us-addresses-rrad.tsv", 2) if fold(town) not in given and family.get(fold(town), 0) < 2]
    for listed, label in [(notable, PERSON), ([word for word, rank in given.items() if rank == 3], PERSON), (towns, PLACE)]:
        for word in listed:
            if title[word] - lower[word] > 1 and word not in totals:
                seen[word, label] = totals[word] = 1
    examples = [
        (index[word], label)
        for (word, label), count in sorted(seen.items())
        if word in index
        for _ in range(round(count / totals[word] * min(3, math.sqrt(totals[word]))))
    ]
    # Labelled text has few rare common words, so words that are hardly ever capitalised stand in.
    examples += [(index[w], OTHER) for w in words[::5] if lower[w] - title[w] > 1.5 and w not in given and w not in totals]
    verdicts = read_verdicts("en", words)
    # A verdict does not tell firms from other things, so those words keep the class that the text gave them.
    examples = corrected(examples, {at: kind for at, kind in verdicts.items() if kind != "other" or not seen[words[at], ORG]})
    scores = blended(cross_scores(words, np.hstack([capital * 5, small * 2, facts]), examples), verdicts)

    usual = np.where(facts[:, :1] > 0, capital, small)
    known = usual.any(axis=1)
    sample = np.vstack([usual[:3000]] * 6 + [usual[:15000], usual[known][::4]])
    clusters = (cluster(sample, usual, 511) + 1) * known

    print("word\tperson\tplace\torg\tcapital\tfrequency\tgiven\tfamily\tcluster")
    for word, score, group in zip(words, scores, clusters):
        traits = [
            odds_level(score[PERSON], -6, 4.5, 16),
            odds_level(score[PLACE], -4.5, 2.5, 8),
            odds_level(score[ORG], -4.5, 2.5, 8),
            level(title[word] - lower[word], -4.5, 3.5, 16),
            1 + level(max(title[word], lower[word]), -19.5, -7.25, 7),
            given.get(word, 0),
            family.get(word, 0),
            group,
        ]
        print(word, *traits, sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

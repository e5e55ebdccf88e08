"""Prints the traits of a language's words, the most useful first. Usage: spaced.py DATA_DIR LANGUAGE SPACY_MODEL_DIR"""

import math
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from common import SEED, cluster, cross_scores, level, odds_level, plain_letters, read_rows, read_table, read_vectors
from sklearn.decomposition import PCA

WORDS = 300_000
CLUSTERS = 255
FLOOR = -16.8  # The log probability of a form that has no vector.
OTHER, PERSON, PLACE, ORG = range(4)
CLASSES = {"person": PERSON, "location": PLACE, "org": ORG}
WORD = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿЀ-ӿ]+")
# Names cross borders, so these sets teach every language about its capitalised words.
SHARED_SETS = ["wikigold", "germeval-de-train", "uner-pt-bosque-train", "uner-da-train", "wiki-tr-train"]


def labelled_words(files: list[Path]) -> Counter:
    """How often each word is in each class. Where text has capitals, words without one say little."""
    seen = Counter()
    for row in (row for file in files for row in read_rows(file)):
        is_cased = not row["text"].islower()
        for match in WORD.finditer(row["text"]):
            kind = next((s["type"] for s in row["spans"] if s["start"] <= match.start() < s["end"]), None)
            if kind not in ("address", "other") and len(match[0]) > 2 and (match[0][0].isupper() or not is_cased):
                seen[plain_letters(match[0]), CLASSES.get(kind, OTHER)] += 1
    return seen


def name_ranks(data: Path, language: str, part: str, world_list: str) -> dict[str, int]:
    """3 for a name of this language, 2 for one of another, 1 for one on a long list."""
    ranks = {plain_letters(name): 1 for name, in read_table(data / "lists" / world_list)}
    for name, kind, locale in read_table(data / "lists/world-names-faker.tsv"):
        if (kind == "given") == (part == "given") and WORD.fullmatch(name):
            word = plain_letters(name)
            ranks[word] = max(ranks.get(word, 0), 3 if locale.startswith(language) else 2)
    return ranks


def main(data: Path, language: str, model: Path) -> None:
    rows, vectors = read_vectors(model)
    # The Russian vectors are all in lower case and in no order, so they say nothing of capitals or frequency.
    is_cased = sum(word.istitle() for word in rows) > len(rows) / 20
    vectors = PCA(120, random_state=SEED).fit(vectors[:: len(vectors) // 20_000]).transform(vectors).astype("f")
    vectors = np.vstack([vectors, np.zeros((1, 120), "f")])
    given = name_ranks(data, language, "given", "world-forenames-libpostal.txt")
    family = name_ranks(data, language, "surname", "world-surnames-libpostal.txt")

    # The vectors come commonest first, which by Zipf's law gives each form's frequency.
    lower, title, upper = (defaultdict(lambda: FLOOR) for _ in range(3))
    forms = defaultdict(dict)
    for rank, (word, row) in enumerate(rows.items()):
        if WORD.fullmatch(word):
            form = "lower" if word.islower() else "upper" if word.isupper() and len(word) > 1 else "title"
            plain = plain_letters(word)
            if forms[plain].setdefault(form, row) == row and is_cased:
                table = {"lower": lower, "title": title, "upper": upper}[form]
                table[plain] = max(table[plain], -2.6 - math.log(rank + 2))
    spoken = Counter()
    for word, count in read_table(data / f"lists/{language}-words-subtitles.tsv"):
        if WORD.fullmatch(word):
            spoken[plain_letters(word)] += int(count)
    total = spoken.total()
    listed = [word for ranks in (given, family) for word, rank in ranks.items() if rank == 3]
    stems = Counter()
    for word, count in spoken.items():
        stems[word[:6]] += count
    words = list(dict.fromkeys([*listed, *spoken, *forms]))[: WORDS if is_cased else None]
    index = {word: at for at, word in enumerate(words)}
    chance = {w: max(lower[w], title[w], upper[w] - 1, math.log(spoken[w] / total + 1e-9) - 0.5) for w in words}
    if not is_cased:
        chance = {w: max(chance[w], min(-14, math.log(stems[w[:6]] / total + 1e-9) - 4)) for w in words}

    def rows_of(*order: str) -> list[int]:
        return [next((forms[word][form] for form in order if form in forms[word]), -1) for word in words]

    capital_rows, small_rows = np.array(rows_of("title", "upper", "lower")), np.array(rows_of("lower", "title", "upper"))
    facts = np.array(
        [
            [(title[w] - lower[w]) / 2, (title[w] + 14) / 3, (lower[w] + 14) / 3, "title" in forms[w], "lower" in forms[w]]
            + [min(2, upper[w] - max(title[w], lower[w])) / 3]
            + [0.3 * (given.get(w, 0) > 0), 0.3 * (family.get(w, 0) > 0)]
            for w in words
        ],
        "f",
    )

    own_sets = sorted((data / "train").glob(f"*-{language}-*.jsonl"))
    seen = labelled_words(own_sets)
    own = {word for word, _ in seen}
    for (word, label), count in labelled_words([data / "train" / f"{name}.jsonl" for name in SHARED_SETS]).items():
        if word not in own and title[word] - lower[word] > 1:
            seen[word, label] = count
    for word in listed:
        seen[word, PERSON] += (title[word] - lower[word] > 1.5 or not is_cased) and word not in own
    for row in read_rows(data / "lists/addresses-world-synthetic.jsonl"):
        for town in (plain_letters(row["text"][s["start"] : s["end"]]) for s in row["spans"] if s["label"] == "city"):
            seen[town, PLACE] += town not in family and town not in own and not seen[town, PLACE]
    totals = Counter()
    for (word, _), count in seen.items():
        totals[word] += count
    examples = [
        (index[word], label)
        for (word, label), count in sorted(seen.items())
        if word in index and count
        for _ in range(round(count / totals[word] * min(2, math.sqrt(totals[word]))))
    ]
    # Labelled text has few rare common words, so words that are hardly ever capitalised stand in.
    examples += [(index[w], OTHER) for w in words[::25] if lower[w] - title[w] > 0.8 and not totals[w]]
    if not is_cased:
        texts = [row["text"] for file in own_sets for row in read_rows(file) if not row["text"].islower()]
        small = sorted({plain_letters(word) for text in texts for word in WORD.findall(text) if word.islower()})
        examples += [(index[word], OTHER) for word in small[::2] if word in index and not totals[word]]
    inputs = np.hstack([vectors[capital_rows] * 5, vectors[small_rows, :40] * 3, facts])
    scores = cross_scores(words, inputs, examples, networks=1)

    usual_rows = np.where(facts[:, 0] > 0, capital_rows, small_rows)
    sample = np.vstack([vectors[:2000]] * 4 + [vectors[:20_000]]) if is_cased else vectors[usual_rows[:40_000]]
    clusters = (cluster(sample, vectors, CLUSTERS) + 1)[usual_rows] * (usual_rows >= 0)

    def worth(at: int) -> float:
        word = words[at]
        return chance[word] + (1.2 * scores[at, PERSON] if is_cased else 2.5 * (1 - scores[at, OTHER])) + 4 * (max(given.get(word, 0), family.get(word, 0)) == 3)

    print("word\tperson\tplace\torg\tcapital\tfrequency\tgiven\tfamily\tcluster")
    for at in sorted(range(len(words)), key=worth, reverse=True):
        word, score = words[at], scores[at]
        traits = [
            odds_level(score[PERSON], -6, 4.5, 16),
            odds_level(score[PLACE], -4.5, 2.5, 8),
            odds_level(score[ORG], -4.5, 2.5, 8),
            level(title[word] - lower[word], -4.5, 3.5, 16) if is_cased else odds_level(1 - score[OTHER], -4.5, 3.5, 16),
            1 + level(chance[word], -16.5, -6.5, 7),
            given.get(word, 0),
            family.get(word, 0),
            clusters[at],
        ]
        print(word, *traits, sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))

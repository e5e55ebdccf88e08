"""Prints the traits of words in languages that have no pack, from counts alone. Usage: others.py DATA_DIR"""

import math
import sys
from collections import Counter
from pathlib import Path

from common import level, plain_letters, read_rows, read_table
from spaced import WORD, name_ranks

LISTS = ["tr", "id", "vi", "uk"]
TEXTS = ["train/wiki-tr", "train/idner-id", "train/uner-da", "train/uner-hr", "train/uner-sk"]


def main(data: Path) -> None:
    given = name_ranks(data, "tr", "given", "world-forenames-libpostal.txt")
    family = name_ranks(data, "tr", "surname", "world-surnames-libpostal.txt")
    counts, capitals = Counter(), Counter()
    for language in LISTS:
        table = read_table(data / f"lists/{language}-words-subtitles.tsv")
        total = sum(int(count) for _, count in table)
        for word, count in table:
            counts[plain_letters(word)] += 1e5 * int(count) / total
    # Words that are only ever capitalised are left out, or every name of the training text would be known.
    for row in (row for name in TEXTS for row in read_rows(data / f"{name}-train.jsonl")):
        for word in WORD.findall(row["text"])[1:]:
            (counts if word.islower() else capitals)[plain_letters(word)] += 1
    listed = [word for ranks in (given, family) for word, rank in ranks.items() if rank > 1]
    print("word\tperson\tcapital\tfrequency\tgiven\tfamily")
    for word in sorted(filter(WORD.fullmatch, {*counts, *listed}), key=lambda w: (-counts[w] - 3 * (w in given), w)):
        rank = max(given.get(word, 0), family.get(word, 0))
        capital = level(math.log((capitals[word] + 0.2 * rank + 0.05) / (counts[word] + 0.1)), -4.5, 3.5, 16)
        frequency = 1 + level(math.log(counts[word] + 0.1), -1, 6, 7)
        print(word, min(15, 4 * rank + capital // 4), capital if rank else 3, frequency, given.get(word, 0), family.get(word, 0), sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

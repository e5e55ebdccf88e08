"""Prints the traits of Chinese words or characters. Usage: chinese.py DATA_DIR ZH_CORE_WEB_MD_DIR words|characters"""

import math
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import opencc
from common import TEXT, cluster, cross_scores, level, odds_level, read_slot, read_table, read_vectors
from verdicts import blended, corrected, read_verdicts

COMMON_WORDS = 52_000
FOREIGN_WORDS = 22_000
RARER_WORDS = 190_000
OTHER, PERSON, PLACE = range(3)
HAN = re.compile(r"[一-鿿]{1,8}")
TAGS = {"nr": 1, "nrfg": 1, "nrt": 2, "ns": 3, "nt": 4, "nz": 4, "n": 5, "v": 6, "vn": 6}
SIMPLE = {
    old: new[0]
    for old, new in read_table(Path(opencc.__file__).parent / "dictionary/TSCharacters.txt")
    if HAN.fullmatch(old + new[0])
}


def fold(word: str) -> str:
    return "".join(SIMPLE.get(character, character) for character in word)


def log_odds(counts: Counter, background: Counter) -> dict[str, float]:
    """How much likelier each character is in `counts` than in ordinary text."""
    scale = background.total() / counts.total()
    return {char: math.log(count * scale / (background[char] + 2 * scale)) for char, count in counts.items()}


def read_prose() -> str:
    return fold((TEXT / "prose/zh.txt").read_text())


def marked_names() -> list[str]:
    return sorted({part for name in re.findall("⟦(.*?)⟧", read_prose()) for part in HAN.findall(name) if len(part) > 1})


def unmarked_words(index: dict, is_wanted) -> list[str]:
    """The longest known words outside names, read from left to right. The word list takes many of them for names."""
    found = set()
    for run in re.findall("[一-鿿]+", re.sub("⟦.*?⟧|⟪.*?⟫", " ", read_prose())):
        while run:
            word = next((run[:end] for end in range(8, 1, -1) if run[:end] in index), run[0])
            found.add(word)
            run = run[len(word) :]
    return sorted(word for word in found if len(word) > 1 and is_wanted(word))


def main(data: Path, model: Path, wanted: str) -> None:
    lists = data / "lists"
    jieba = {}
    for word, count, tag in sorted(read_table(lists / "zh-words-jieba.tsv"), key=lambda row: -int(row[1])):
        if HAN.fullmatch(word):
            jieba.setdefault(fold(word), (int(count), tag))
    all_rows, vectors = read_vectors(model)
    rows = {}
    for word, row in all_rows.items():
        if HAN.fullmatch(word):
            rows.setdefault(fold(word), row)
    surnames = {name: 1 for name, in read_table(lists / "zh-surnames-cc0.txt")}
    surnames |= {name: int(count) for name, count in read_table(lists / "zh-surnames-wainshine.tsv")}
    background = Counter()
    for word, (count, tag) in jieba.items():
        for character in word if not tag.startswith("nr") else "":
            background[character] += count

    slot = lambda name: read_slot("fillers-zh.txt", name)
    figures = [part for name in read_slot("figures.txt", "famous") if name[0] not in surnames for part in HAN.findall(name)]
    people = slot("foreign") + figures
    spelled = people + slot("abroad") + [word for word, (_, tag) in jieba.items() if tag == "nrt" and not re.search("[王帝宗公人]", word)]
    sound = log_odds(Counter("".join(spelled)), background)
    sounds_foreign = lambda word: len(word) > 1 and sum(sound.get(c, -4) for c in word) / len(word) > 1.2

    common = list(dict.fromkeys([*list(jieba)[:COMMON_WORDS], *list(rows)[:22_000]]))
    foreign = [word for word in dict.fromkeys([*jieba, *rows]) if sounds_foreign(word)][:FOREIGN_WORDS]
    sound = log_odds(Counter("".join(spelled * 2 + foreign)), background)

    if wanted == "characters":
        names = [fold(name)[1:] for name, in read_table(lists / "zh-fullnames-ancient.txt")[::12] if name[0] in surnames]
        names += [w[1:] for w, (_, tag) in jieba.items() if tag == "nr" and len(w) == 3 and surnames.get(w[0], 0) > 300]
        given = log_odds(Counter("".join(names + slot("given") * 25)), background)
        family = log_odds(Counter({name: count * 50 for name, count in surnames.items() if len(name) == 1}), background)
        # Parents choose rare characters, so only common ones can be ruled out.
        floor_of = lambda char: -0.5 if background[char] < 300 else -2 if background[char] < 6000 else -9
        print("word\tsimple\tfamily\tgiven\tsound\tfrequency")
        for character in map(chr, range(0x4E00, 0xA000)):
            simple = fold(character)
            traits = [
                1 + level(family[simple], -4, 5, 7) if simple in family else 0,
                level(max(given.get(simple, -9), floor_of(simple)), -4.5, 3.5, 8),
                level(sound.get(simple, -9), -3, 4, 8),
                level(math.log(jieba.get(simple, (1,))[0]), 5, 13, 8),
            ]
            print(character, ord(simple), *traits, sep="\t")
        return

    divisions = [row[2] for row in read_table(lists / "zh-divisions.tsv") if row[0] != "streets"]
    rarer = [word for word in [*jieba, *list(rows)[:RARER_WORDS]] if 1 < len(word) <= 4]
    words = [word for word in dict.fromkeys(common + foreign + divisions + rarer) if HAN.fullmatch(word)]
    index = {word: at for at, word in enumerate(words)}
    tag_of = lambda word: TAGS.get(jieba[word][1], 7) if word in jieba else 0
    meaning = np.array([vectors[rows[word]] if word in rows else np.zeros(300, "f") for word in words])
    facts = np.array([[tag_of(w) == tag for tag in range(8)] + [sounds_foreign(w)] for w in words], "f")
    known = words[:COMMON_WORDS]
    natives = [w for w in known if tag_of(w) == 1 and len(w) == 3 and surnames.get(w[0], 0) > 1000]
    classes = {
        PERSON: people * 4 + marked_names() * 2 + natives[::2],
        PLACE: slot("abroad") * 6 + [w for w in known if tag_of(w) == 3][::2] + divisions[::8],
        OTHER: (slot("brand") + slot("goods")) * 4 + [w for w in known if tag_of(w) > 3][::5] + unmarked_words(index, lambda w: tag_of(w) in (0, 1, 2)),
    }
    examples = [(index[word], label) for label, members in classes.items() for word in members if word in index]
    verdicts = read_verdicts("zh", words)
    scores = blended(cross_scores(words, np.hstack([meaning * 5, facts * 0.3]), corrected(examples, verdicts), networks=1), verdicts)
    clusters = (cluster(vectors, meaning, 511) + 1) * meaning.any(axis=1)
    ranks = {word: at for at, word in enumerate(rows)}
    regions = {*divisions, *(re.sub("[省市]$", "", name) for name in divisions[:373] if len(name) > 2)}

    print("word\tperson\tplace\ttag\tfrequency\tdivision\tcluster")
    for word, score, group in zip(words, scores, clusters):
        count = max(jieba.get(word, (1,))[0], 4e6 / (ranks.get(word, 1e9) + 20))
        traits = [
            odds_level(score[PERSON], -6, 4.5, 16),
            odds_level(score[PLACE], -4.5, 2.5, 8),
            tag_of(word),
            1 + level(math.log(count), 2.5, 10.5, 7),
            int(word in regions),
            group,
        ]
        print(word, *traits, sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])

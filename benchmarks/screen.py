"""Language identification, the filters on clean and spoilt text, and speed beside two peers."""

import argparse
import time
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path
from random import Random
from statistics import mean
from typing import NamedTuple

import numpy as np

from benchmarks import screen_race
from benchmarks.harness import Figures, data_folder
from benchmarks.noise import Noise
from lexicon.screening.identifier import Identifier
from lexicon.screening.profile import Sample
from lexicon.screening.reasons import Reason
from lexicon.screening.screen import Screen, Screening

PARTS = ("languages", "noise", "speed")
TAUGHT = 200
TWINS = [("aka", "twi"), ("bam", "dyu"), ("kin", "run"), ("ind", "zsm"), ("arb", "ary")]
TWIN_OF = {one: other for pair in TWINS for one, other in (pair, pair[::-1])}
CONTACT = ("eng", "fra")
KIKUYU = frozenset("ĩũ")
"""Letters that mark the Kikuyu sentences in the Bambara files."""

Pairs = list[tuple[str, str]]


class Language(NamedTuple):
    """Sentences with their English. `unseen` is of the test split, or else of development data."""

    tag: str
    accepted: Pairs
    unseen: Pairs

    @property
    def sample(self) -> Sample:
        return Sample(self.tag, {"": texts(self.accepted)})


def texts(pairs: Pairs) -> list[str]:
    return [text for text, _ in pairs]


@cache
def lines(file: Path) -> list[str]:
    return unicodedata.normalize("NFC", file.read_text("utf-8")).splitlines()


def sib(data: Path, dev: bool, taught: int) -> dict[str, Language]:
    def pairs(folder: Path, split: str) -> Pairs:
        files = (lines(each / f"{split}.tsv")[1:] for each in (folder, data / "sib200/eng_Latn"))
        return [(row.split("\t")[2], english.split("\t")[2]) for row, english in zip(*files, strict=True)]

    found = {}
    for folder in sorted(data.glob("sib200/*_*")):
        train = pairs(folder, "train")
        Random(0).shuffle(train)
        train, unseen = (train[:-200], train[-200:]) if dev else (train, pairs(folder, "test"))
        found[folder.name[:3]] = Language(folder.name.replace("_", "-"), train[:taught], unseen)
    return found


def field_languages(data: Path, split: str) -> dict[str, Language]:
    def palula(part: str) -> Pairs:
        rows = (row.split("\t") for row in lines(data / f"palula/parallel/{part}.tsv")[1:])
        return [(text, english) for _, text, english in rows]

    def tsez(part: str) -> Pairs:
        rows = lines(data / f"sigmorphon2023/Tsez/ddo-{part}-track1-uncovered")
        tiers = ([row[3:] for row in rows if row.startswith(marker)] for marker in ("\\t", "\\l"))
        return list(zip(*tiers, strict=True))

    return {
        "Palula": Language("phl-Latn", palula("train"), palula(split)),
        "Tsez": Language("ddo-Latn", tsez("train"), tsez(split)),
    }


def identification(languages: dict[str, Language], figures: Figures) -> None:
    """The twins are learnt with the rest, and a rejected line counts as missed."""
    started = time.perf_counter()
    identifier = Identifier.learn([language.sample for language in languages.values()])
    figures.show(f"Learning {len(languages)} languages", f"{time.perf_counter() - started:.1f} s")
    truth = np.array([language.tag for language in languages.values() for _ in language.unseen])
    tags, confidences = identifier.identify([t for each in languages.values() for t in texts(each.unseen)])
    f1 = {
        code: 2 * np.sum((tags == tag) & (truth == tag)) / (np.sum(tags == tag) + np.sum(truth == tag))
        for code, (tag, _, _) in languages.items()
    }
    macro = mean(score for code, score in f1.items() if code not in TWIN_OF)
    figures.show("Macro F1, without the twins", f"{macro:.3f}", "0.98", macro >= 0.98)
    for one, other in TWINS:
        figures.show(f"F1 of {one} and {other}", f"{f1[one]:.2f} and {f1[other]:.2f}")
    named = confidences > 0
    gaps = np.bincount((confidences[named] * 9.999).astype(int), (confidences - (tags == truth))[named])
    figures.show("Calibration error, ten bands", f"{np.abs(gaps).sum() / named.sum():.1%}")


def rejection(languages: dict[str, Language], figures: Figures) -> None:
    own, others = {}, {}
    for code in (code for code in languages if code not in CONTACT):
        screen = Screen.learn([languages[code].sample], [languages[contact].sample for contact in CONTACT])
        passing = {each: Screening(screen).lines(texts(languages[each].unseen)) == 0 for each in languages}
        if code == "bam":
            kikuyu = np.array([not KIKUYU.isdisjoint(text) for text in texts(languages[code].unseen)])
            apart = f"{passing[code][~kikuyu].mean():.1%}"
            figures.show(f"Bambara, without its {kikuyu.sum()} lines of Kikuyu", apart)
        own[code] = passing.pop(code).mean()
        others[code] = np.mean([kept for each, kept in passing.items() if each != TWIN_OF.get(code)])
    least, most = min(own, key=own.__getitem__), max(others, key=others.__getitem__)
    figures.show("Own sentences that pass, on average", f"{mean(own.values()):.1%}")
    figures.show(f"At the least ({least})", f"{own[least]:.1%}", "95%", own[least] >= 0.95)
    leak = mean(others.values())
    figures.show("Others' that pass, on average", f"{leak:.2%}", "0.5%", leak <= 0.005)
    figures.show(f"At the most ({most})", f"{others[most]:.2%}")


def spoilt(
    language: Language, screen: Screen, others: Sequence[Language]
) -> Iterator[tuple[Reason, np.ndarray]]:
    """The verdicts on each kind of noise. It is made from the lines that pass, so none is caught by luck."""
    noise, script = Noise(texts(language.accepted)), language.tag[-4:]
    verdicts = Screening(screen).pairs(language.unseen, "en")
    pairs = [pair for pair, verdict in zip(language.unseen, verdicts, strict=True) if not verdict]
    clean = list(dict.fromkeys(texts(pairs)))
    foreign = [
        [*chain(*(texts(o.unseen) for o in others if (o.tag[-4:] == script) == same))] for same in (0, 1)
    ]
    made = {
        Reason.SCRIPT: foreign[0],
        Reason.LANGUAGE: foreign[1] or noise.respelt([english for _, english in pairs]),
    }
    for reason in (
        Reason.ALPHABET | Reason.LOOKALIKE | Reason.REPEATS | Reason.SYMBOLS | Reason.SHORT | Reason.UNLIKELY
    ):
        spoil = getattr(noise, str(reason.name).lower())
        made[reason] = [line for text in clean if (line := spoil(text)) != text]
    for reason, bad in made.items():
        yield reason, Screening(screen).lines(list(dict.fromkeys(bad)))
    for reason, copies in (
        (Reason.DUPLICATE, clean),
        (Reason.NEAR_DUPLICATE, list(map(noise.nearly, clean))),
    ):
        yield reason, Screening(screen).lines(clean + copies)[len(clean) :]
    yield Reason.COPIED, Screening(screen).pairs([(text, text) for text in clean], "en")
    english = " ".join(translation for _, translation in pairs) * 2
    longer = [(text, (other + " " + english)[: 4 * len(other)]) for text, other in pairs[::2]]
    shorter = [(text, other[: len(other) // 4]) for text, other in pairs[1::2]]
    yield Reason.LENGTH, Screening(screen).pairs(longer + shorter, "en")


def filters(name: str, language: Language, languages: dict[str, Language], figures: Figures) -> None:
    contact = [languages[code].sample for code in CONTACT]
    screen = Screen.learn([language.sample], contact, {(language.tag, "en"): language.accepted})
    for what, verdicts in (
        ("sentences", Screening(screen).lines(list(dict.fromkeys(texts(language.unseen))))),
        ("pairs", Screening(screen).pairs(list(dict.fromkeys(language.unseen)), "en")),
    ):
        kept = np.mean(verdicts == 0)
        target = ("97%", kept >= 0.97) if what == "sentences" else ()
        figures.show(f"{name}: clean {what} that pass", f"{kept:.1%}", *target)
    for reason, verdicts in spoilt(
        language, screen, [each for each in languages.values() if each != language]
    ):
        caught, named = np.mean(verdicts > 0), np.mean(verdicts & reason.value > 0)
        what = f"{name}: {str(reason.name).lower()}, caught (by name)"
        figures.show(what, f"{caught:.1%} ({named:.0%})", "95%", caught >= 0.95)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--only", choices=PARTS, action="append", help="run this part; may be repeated")
    parser.add_argument("--dev", action="store_true", help="score on development data, to choose settings")
    data, options = data_folder(__doc__, parser), parser.parse_args()
    figures, parts = Figures("screen"), options.only or PARTS
    few, whole = sib(data, options.dev, TAUGHT), sib(data, options.dev, taught=1000)
    if "languages" in parts:
        identification(few, figures)
        rejection(few, figures)
    if "noise" in parts:
        chosen = {"Wolof": whole["wol"], "Amharic": whole["amh"], "N'Ko": whole["nqo"]}
        for name, language in (chosen | field_languages(data, "dev" if options.dev else "test")).items():
            filters(name, language, whole, figures)
    if "speed" in parts:
        wolof = lines(data / "wolof/wikipedia.txt")
        accepted = {"wo": list(islice(filter(None, wolof), 0, None, 4))}
        accepted |= {code[:2]: texts(whole[code].accepted) for code in CONTACT}
        screen_race.race(accepted, wolof, figures)
    figures.end()


if __name__ == "__main__":
    main()

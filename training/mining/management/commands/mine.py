import json
from argparse import ArgumentParser
from dataclasses import asdict, replace
from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from collection.pay import policies
from lexicon.learned import evidence
from lexicon.learned.evidence import Pair
from workbench.errors import Refusal
from workbench.projects.commands import LineCommand
from workbench.projects.models import Person
from workbench.projects.sources import caution
from workbench.writing.text import typed

if TYPE_CHECKING:
    from training.mining.models import Search

SUITED = {
    "words": {"threshold", "send", "last", "most", "vectors"},
    "pairs": {"threshold", "send", "last", "encoder"},
    "pairs with two files": {"threshold", "encoder", "encoding"},
    "align": {"encoder", "conllu"},
    "vectors": set[str](),
}
"""The options of each way to call it."""
TAKES = {"pairs": "two files, or none", "align": "a sentence and its translation, each in quotes, or nothing"}


# The list of commands loads this module, and must not wait for the libraries that mining needs.
class Command(LineCommand):
    help = "Propose words, find translation pairs, align their words, or print word vectors."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("what", choices=["words", "pairs", "align", "vectors"])
        add(
            "both",
            nargs="*",
            metavar="OWN OTHER",
            help="pairs: two files to mine, with nothing stored; align: a sentence and its translation",
        )
        add("--language", metavar="TAG", default="", help="where the project has several writing systems")
        add("--gloss-language", metavar="TAG", default="", help="where it has several gloss languages")
        add("--threshold", type=float, metavar="T", help="the lowest score, from 0 to 1")
        add("--send", type=int, metavar="N", help="open a campaign in which speakers check the best N")
        add("--last", action="store_const", const=True, help="use the last search, and make no new one")
        add("--most", type=int, metavar="N", help="how many of the commonest words to propose for")
        add("--vectors", type=Path, metavar="FILE", help="the gloss language's word vectors (.vec)")
        add("--encoder", metavar="E", help="a pretrain run's number, a model's name or folder, or none")
        add("--encoding", metavar="E", help="for files that are not Unicode")
        add("--conllu", action="store_const", const=True, help="print the projected labels as CoNLL-U")

    def write(self, owner: Person, options: dict[str, Any]) -> None:
        self.owner, self.options = owner, options
        self.require_suited()
        pair = evidence.pair_of(owner.project, options["language"], options["gloss_language"])
        if options["what"] == "align":
            self.align(pair)
        elif options["what"] == "vectors":
            self.print_vectors(pair)
        elif options["both"]:
            self.mine_files(pair)
        else:
            self.propose(pair)

    def require_suited(self) -> None:
        options, way = self.options, self.options["what"]
        if len(options["both"]) not in ((0, 2) if way in TAKES else (0,)):
            raise Refusal(f"“{way}” takes {TAKES.get(way, 'nothing after it but options')}.")
        way += " with two files" if way == "pairs" and options["both"] else ""
        given = {name for names in SUITED.values() for name in names if options[name] is not None}
        if stray := given - SUITED[way]:
            raise Refusal(f"--{min(stray)} does not go with “{way}”: leave it out.")
        if options["last"] and (stray := given & {"most", "vectors", "encoder"}):
            raise Refusal(f"--{min(stray)} is for a new search: leave it or --last out.")
        if options["json"] and (options["conllu"] or way == "vectors"):
            raise Refusal("This prints a file in its own format: leave --json out.")
        if not 0 <= (options["threshold"] or 0) <= 1:
            raise Refusal("A threshold is a score from 0 to 1.")

    @property
    def threshold(self) -> float:
        from training.crosslingual.mining import THRESHOLD

        usual = 0 if self.options["what"] == "words" else THRESHOLD
        return usual if self.options["threshold"] is None else self.options["threshold"]

    def propose(self, pair: Pair) -> None:
        from training.mining import pairs, proposals, searches, sending, wording, words

        options, by, of_words = self.options, self.owner, self.options["what"] == "words"
        if options["send"] is not None:
            sending.require_number(options["send"])
        if not options["last"]:
            if of_words:
                begun = words.start(pair, options["most"], options["vectors"], queued=False, by=by)
            else:
                begun = pairs.start(pair, options["encoder"] or "", queued=False, by=by)
            searches.run_now(begun.job, self.tell)
        if (search := searches.current(words.KIND if of_words else pairs.KIND)) is None:
            raise Refusal(f"There is no search for {options['what']} yet: leave --last out.")
        if search.pair != pair and (options["language"] or options["gloss_language"]):
            raise Refusal(
                f"The last search was between {search.system} and {search.glossed_in}: leave --last out."
            )
        found: list[dict[str, Any]] = []
        for row in proposals.waiting(search, self.threshold, by=by):
            found.append({"score": row.score, "text": row.text, "translation": row.translation})
            if of_words and row.sentence:
                found[-1] |= {"count": row.count, "rivals": row.rivals, "example": row.sentence.text}
        self.tell(wording.read(search))
        if of_words:
            self.tell(wording.trial(search))
        sent = self.send(search) if options["send"] else {"sent": 0, "campaign": None}
        self.show(found, trial=search.figures.get("trial"), **sent)

    def send(self, search: "Search") -> dict[str, int | None]:
        """Where work is paid, none goes out before someone has set its rate."""
        from training.mining import sending

        pays, wanted = policies.current() is not None, sending.Wanted(self.options["send"], self.threshold)
        terms = replace(sending.usual_terms(search.kind), open=not pays)
        campaign, count = sending.send(search, wanted, terms, by=self.owner)
        closed = " It is closed for now: set its rates on its Pay tab, and then reopen it." * pays
        self.tell(f"Speakers are to check {count:,}, in the campaign “{campaign}”.{closed}")
        return {"sent": count, "campaign": campaign.pk}

    def mine_files(self, pair: Pair) -> None:
        from training.mining import pairs

        asked = (self.options["encoder"] or "", self.options["encoding"] or "")
        found = pairs.between(list(map(Path, self.options["both"])), pair, *asked, self.tell, by=self.owner)
        self.show([each for each in found if each["score"] >= self.threshold])

    def show(self, found: list[dict[str, Any]], **more: object) -> None:
        self.tell(f"Unchecked machine proposals: {len(found):,} with a score of {self.threshold:g} or more.")
        if self.options["json"]:
            self.stdout.write(json.dumps({"proposals": found, **more}, ensure_ascii=False))
            return
        for each in found:
            self.stdout.write(f"{each['score']:.3f}\t{typed(each['text'])}\t{typed(each['translation'])}")

    def print_vectors(self, pair: Pair) -> None:
        from training.mining import vectors

        self.stdout.write("\n".join(vectors.take(pair, self.tell, by=self.owner)))

    def align(self, pair: Pair) -> None:
        from lexicon.exchange import exporting
        from training.mining import aligning, searches

        options, by = self.options, self.owner
        taking = exporting.require_allowed(by) if options["conllu"] or not options["both"] else None
        if options["both"] and all(map(isfile, options["both"])):
            raise Refusal(
                "“align” takes a sentence and its translation, not files: import those as parallel text."
            )
        one = aligning.Asked(*options["both"]) if options["both"] else None
        search = aligning.start(pair, one, options["encoder"] or "", queued=False, by=by)
        searches.run_now(search.job, self.tell)
        search.refresh_from_db()
        if taking:
            taking.require(search.sources)
            if limit := caution(search.sources):
                self.tell(limit)
        if options["conllu"]:
            self.stdout.write(aligning.take(search, by=by))
            return
        for row in aligning.shown(search, by=by).iterator():
            aligned = aligning.Aligned.of(row)
            if options["json"]:
                self.stdout.write(
                    json.dumps(asdict(aligned) | {"close": aligned.is_close}, ensure_ascii=False)
                )
            else:
                links = [f"{link.own}-{link.other}" for link in aligned.links]
                self.stdout.write("\t".join(map(" ".join, (aligned.own.words, aligned.other.words, links))))

"""The Corpus page's figures, and the ready identifier."""

import io
import json

import pytest
from django.core.management import call_command

from lexicon.learned import census
from lexicon.learned.models import Build
from lexicon.screening.classifier import Classifier
from lexicon.screening.reader import Material
from lexicon.screening.spellings import inconsistent
from tests.lexicon import invented
from workbench.errors import Refusal
from workbench.jobs import running
from workbench.jobs.models import Job
from workbench.projects import consents, erasure
from workbench.writing.folding import Folding

OURS, THEIRS = invented.ours().sentences(100), invented.neighbour().sentences(60)


def load(bench, lines, trusted=False, **choices):
    return bench.load("\n".join(lines), "sentences", "text.txt", trusted, **choices)


def corpus(*options):
    call_command("corpus", "swahili", "--json", *options, stdout=(out := io.StringIO()), stderr=io.StringIO())
    return json.loads(out.getvalue())


def test_the_pages_show_size_sources_scripts_foreign_lines_and_scores(bench):
    load(bench, THEIRS[:50], language="en")
    load(bench, OURS, trusted=True, credit="The school")
    load(bench, [THEIRS[50], invented.cyrillic().sentences(1)[0]])
    client = bench.client()
    assert client.get(bench.url("corpus/")).context["census"] is None
    running.run(Job.objects.get(kind=census.KIND).pk)

    page = client.get(bench.url("corpus/"))
    [written] = page.context["census"].written
    assert (written.lines, written.kept, written.words) == (102, 100, len(" ".join(OURS).split()))
    assert (written.scripts, written.foreign) == ({"Latn": 101, "Cyrl": 1}, {"en": 1, "und": 1})
    assert [(row["lines"], row["dropped"]) for row in page.context["sources"]] == [(100, 0), (2, 2)]
    assert page.context["job"] is None
    assert "The school" in page.text

    page = client.post(bench.url("corpus/languages/"), {"text": THEIRS[55]})
    assert [(row.tag, row.lines, row.f1, row.false_positives) for *_, row in page.context["rows"]] == [
        ("sw", 20, 1, 0),
        ("en", 10, 1, 0),
    ]
    assert page.context["guess"]["language"] == "English"


def test_a_census_lasts_no_longer_than_consent(bench):
    speaker = bench.person()
    bench.give(speaker, "write", "water", "Majì baridi na maji baridi na maji.")
    census.take(by=bench.owner)
    assert "majì" in bench.client().get(bench.url("corpus/spellings/")).text
    consents.withdraw(speaker, by=speaker)
    assert "majì" not in bench.client().get(bench.url("corpus/spellings/")).text
    erasure.apply(speaker)
    assert not Build.objects.filter(audience=census.AUDIENCE).exists()


@pytest.mark.parametrize(
    ("counts", "headwords", "spellings"),
    [
        ({"réew": 9, "Reew": 3, "reew": 1, "other": 5}, [], ["réew", "reew"]),
        ({"ng'ombe": 2, "ng’ombe": 1}, [], ["ng'ombe", "ng’ombe"]),
        ({"jigeen": 50, "jiggeen": 2}, [], ["jigeen", "jiggeen"]),
        ({"walla": 50, "wala": 40}, [], []),
        ({"ñu": 50, "nu": 10}, [], []),
        ({"wàlla": 9, "walla": 3}, ["Walla", "wàlla"], []),
    ],
)
def test_spellings_are_inconsistent_unless_they_look_like_two_words(counts, headwords, spellings):
    found = inconsistent(counts, Folding(), headwords)
    assert [word for variants in found for word, _ in variants.spellings] == spellings


def test_a_ready_model_gives_a_second_opinion_until_it_is_taken_out(bench, tmp_path):
    materials = {"swa_Latn": Material(OURS[:80], []), "eng_Latn": Material(THEIRS[:50], [])}
    (model := tmp_path / "model.bin").write_bytes(Classifier.learn(materials).content)
    load(bench, [OURS[90], THEIRS[55]])
    found = corpus("--identifier", model)
    assert found["ready_labels"] == {"sw": ["swa_Latn"]}
    assert found["screened"] == {"dropped": 1, "reasons": {"language": 1}}

    (other := tmp_path / "other.bin").write_text("Not a model.")
    with pytest.raises(Refusal, match="not a fastText classifier"):
        corpus("--identifier", other)
    assert corpus()["screened"]["dropped"] == 1
    assert corpus("--no-identifier")["screened"]["dropped"] == 0


def test_a_ready_model_that_lacks_the_language_never_drops_it(bench, tmp_path):
    materials = {"zul": Material(invented.cousin().sentences(80), []), "eng": Material(THEIRS[:50], [])}
    (model := tmp_path / "model.bin").write_bytes(Classifier.learn(materials).content)
    load(bench, OURS[:3])
    found = corpus("--identifier", model)
    assert (found["ready_labels"], found["screened"]["dropped"]) == ({}, 0)
    load(bench, OURS[3:])
    found = corpus()
    assert (found["ready_labels"], found["screened"]["dropped"]) == ({"sw": ["zul"]}, 0)

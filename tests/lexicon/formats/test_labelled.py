import pytest

from tests.lexicon.formats.files import reading, shown, workbook
from workbench.errors import Refusal


def conllu(*words):
    return "".join(f"{n}\t{form}\t_\t{tag}\t_\t_\t_\t_\t_\t_\n" for n, form, tag in words)


def tagged(content, task, **given):
    result = reading(content, "labelled", task=task, **given)
    assert result.skipped == []
    return [" ".join(map("/".join, zip(item.tokens, item.tags, strict=True))) for item in result.items]


GOOD = conllu((1, "Waaw", "INTJ"), (2, ".", "PUNCT"))


def test_conllu_gives_syntactic_words():
    words = conllu(("1-2", "du", "_"), (1, "de", "ADP"), (2, "le", "DET"), ("2.1", "x", "X"), (3, "#", "SYM"))
    content = f"# newdoc\n\n# text = du #\n{words}\n{GOOD}"
    assert tagged(content, "pos") == ["de/ADP le/DET #/SYM", "Waaw/INTJ ./PUNCT"]
    assert [item.text for item in reading(content, "labelled", task="pos").items] == ["du #", "Waaw ."]
    start = shown(content, "labelled", task="pos")
    assert (start.rows[0], start.columns) == (["de le #", "ADP DET SYM"], [])


@pytest.mark.parametrize(
    ("heads", "kept"),
    [("2 0 2", True), *((heads, False) for heads in ("_ _ _", "2 0 _", "0 0 2", "3 0 1", "2 0 4", "2 0 -1"))],
)
def test_conllu_keeps_a_tree_only_if_it_is_whole(heads, kept):
    lines = (f"{n}\tw\t_\tX\t_\t_\t{head}\tr{n}\t_\t_\n" for n, head in enumerate(heads.split(), 1))
    (item,) = reading("".join(lines), "labelled", task="pos").items
    tree = {"heads": [2, 0, 2], "relations": ["r1", "r2", "r3"]} if kept else {}
    assert item.data == {"tokens": ["w"] * 3, "tags": ["X"] * 3, **tree}


@pytest.mark.parametrize(
    ("broken", "reason"),
    [
        ("1\tDem\t_\tVERB\n", "10 fields"),
        (conllu((1, "Dem", "_")), "“Dem” has no tag"),
        (conllu((1, "Dem", "VERB"), (3, "na", "AUX")), "should hold word 2"),
        (conllu((1, "D\x00em", "VERB")), "NUL"),
    ],
)
def test_a_broken_conllu_sentence_is_skipped(broken, reason):
    result = reading(f"{GOOD}\n{broken}\n{GOOD}", "labelled", task="pos")
    assert (len(result.items), result.skipped[0].place) == (2, "line 4")
    assert reason in result.skipped[0].reason


@pytest.mark.parametrize(
    "content",
    [
        'Awa B-PER\n# O\n" O\n\n#Dakar B-LOC\n, O\n',
        '# a comment\nAwa\tB-PER\n#\tO\n"\tO\n \n#Dakar\tB-LOC\n,\tO',
        'word tag\nAwa  S-PER\n#  O\n"  O\n\n#Dakar  U-LOC\n,  O\n',
        '-DOCSTART- -X- -X- O\n\nAwa NNP B-NP I-PER\n# # O O\n" " O O\n\n#Dakar NNP B-NP I-LOC\n, , O O\n',
        '# text = A\n1\tAwa\tB-PER\t-\t-\n2\t#\tO\t-\t-\n3\t"\tO\t-\t-\n\n'
        "1\t#Dakar\tB-LOC\t-\tme\n2\t,\tO\t-\t-\n",
        'token,ner\nAwa,B-PER\n#,O\n"""",O\n,\n#Dakar,B-LOC\n",",O\n',
        'Awa,B-PER\n#,O\n"""",O\n,\n#Dakar,B-LOC\n",",O\n',
        'Awa\tB-PER\n#\tO\n""""\tO\n\t\n#Dakar\tB-LOC\n","\tO\n',
        'tags\tsentence\nB-PER O O\tAwa # "\nB-LOC O\t#Dakar ,\n',
        'Awa # "\tPER O O\n#Dakar ,\tLOC O\n',
        workbook(Names=[["Awa", "B-PER"], ["#", "O"], ['"', "O"], [], ["#Dakar", "B-LOC"], [",", "O"]]),
    ],
)
def test_names_read_alike_from_every_layout(content):
    assert tagged(content, "ner") == ['Awa/B-PER #/O "/O', "#Dakar/B-LOC ,/O"]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("I-PER I-PER B-PER I-LOC O I-LOC", "B-PER I-PER B-PER B-LOC O B-LOC"),
        ("B-PER I-PER E-PER S-PER S-PER O", "B-PER I-PER I-PER B-PER B-PER O"),
        ("B-ORG L-ORG U-ORG", "B-ORG I-ORG B-ORG"),
    ],
)
def test_name_tags_become_iob2(given, expected):
    (item,) = reading("".join(f"a {tag}\n" for tag in given.split()), "labelled", task="ner").items
    assert " ".join(item.tags) == expected


@pytest.mark.parametrize("line", ["Awa B_PER", "Awa", "Awa Ba B-PER"])
def test_a_bad_line_costs_its_sentence(line):
    result = reading(f"Dem O\nna O\n\nKaay O\n{line}\n\nDakar B-LOC\nla O\n", "labelled", task="ner")
    assert ([item.text for item in result.items], result.skipped[0].place) == (
        ["Dem na", "Dakar la"],
        "line 4",
    )


def test_parts_of_speech_may_be_of_any_tag_set():
    assert tagged("word NOUN\nna aux\n\nEnglish ADJ\n", "pos") == ["word/NOUN na/AUX", "English/ADJ"]
    assert tagged("Awa NNP B-NP B-PER\ndem VBD B-VP O\n", "pos") == ["Awa/NNP dem/VBD"]


def test_named_columns_override_the_proposal():
    assert tagged("Dem dem VERB V\nna na AUX A\n", "pos", columns="-,text,-,label") == ["dem/V na/A"]


def test_a_row_needs_a_tag_for_each_word():
    result = reading("text,pos\nDem na,VERB AUX\nKaay fii leegi,VERB ADV\n", "labelled", task="pos")
    assert (len(result.items), result.skipped[0].reason) == (
        1,
        "its words and tags differ in number: 3 and 2",
    )


@pytest.mark.parametrize("header", ["index_id\tcategory\ttext\n", ""])
def test_classified_texts(header):
    rows = [("Neex na.", "good"), ("Neexul de.", "bad"), ("Baax na.", "good"), ("Bon na.", "bad")]
    content = header + "".join(f"{n}\t{label}\t{text}\n" for n, (text, label) in enumerate(rows))
    assert [(item.text, item.label) for item in reading(content, "labelled", task="classify").items] == rows


@pytest.mark.parametrize(
    ("content", "given", "cause"),
    [
        ("water\tndox\nhouse\tkër\n", {"task": "pos"}, "no column of tags"),
        ("water\tndox\nhouse\tkër\n", {"task": "pos", "columns": "text,label"}, "not parts of speech"),
        ("ndox\tNOUN\n" * 200, {"task": "pos"}, "list of words"),
        ("Awa B-PER\ndem O\n", {"task": "pos"}, "--task ner"),
        ("1\tAwa\tB-PER\t-\tme\n" + "2\tdem\tO\t-\t-\n" * 20, {"task": "pos"}, "--task ner"),
        ("Awa PROPN\ndem VERB\n", {"task": "ner"}, "--task pos"),
        (GOOD, {"task": "classify"}, "CoNLL-U"),
        (GOOD, {}, "--task"),
        (
            "text,label\n" + "".join(f"a,b{n}\n" for n in range(30)),
            {"task": "classify"},
            "label of their own",
        ),
    ],
)
def test_data_for_another_task_is_refused(content, given, cause):
    with pytest.raises(Refusal, match=cause):
        reading(content, "labelled", **given)


@pytest.mark.parametrize("numbers", [("s1", "s1", "s2", "s2"), ("Sentence 1", "", "Sentence 2", "")])
def test_a_column_that_numbers_the_sentences_parts_them(numbers):
    words = ("Maa,PRON", "ngi,AUX", "Kaay,VERB", "fii,ADV")
    sheet = "number,word,tag\n" + "".join(f"{n},{word}\n" for n, word in zip(numbers, words, strict=True))
    assert tagged(sheet, "pos") == ["Maa/PRON ngi/AUX", "Kaay/VERB fii/ADV"]

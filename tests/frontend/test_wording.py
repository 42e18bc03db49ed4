import pytest

from frontend.wording import for_page


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("Too little: import a word list (--as dictionary).", "Too little: import a word list."),
        ("Name its encoding, as in --encoding windows-1252.", "Name its encoding."),
        (
            "Import it with --as labelled --task pos, or --as sentences.",
            "Import it as labelled data for parts of speech, or as running text.",
        ),
        ("It has names: give --task ner.", "It has names: say that the labels mark names."),
        ("“-a” and “a--b” are not parted into columns.", "“-a” and “a--b” are not parted into columns."),
    ],
)
def test_a_page_names_no_option(said, shown):
    assert for_page(said) == shown

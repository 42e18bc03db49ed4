"""CLDF's names, and those of the columns that Kusanya adds to a data set."""

from lexicon.formats.slots import Path

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
GENERATOR = "Kusanya"

ENTRIES = "EntryTable"
SENSES = "SenseTable"
EXAMPLES = "ExampleTable"
FORMS = "FormTable"
PARAMETERS = "ParameterTable"
LANGUAGES = "LanguageTable"
MEDIA = "MediaTable"

REFERENCES = {
    "entryReference": ENTRIES,
    "exampleReference": EXAMPLES,
    "formReference": FORMS,
    "parameterReference": PARAMETERS,
    "languageReference": LANGUAGES,
    "metaLanguageReference": LANGUAGES,
    "mediaReference": MEDIA,
}

MAIN_ENTRY = "Main_Entry"
"""On the row of a subentry, or of a Wordlist's later form: the ID of the entry's first row."""
SUBENTRY = "Subentry_Number"
SENSE = "Sense_Number"
STAND_IN = "Stand_In"
"""Repeats the text of a required column when the entry had nothing to put there."""

EXAMPLE: Path = (("example", 1),)
"""Where the slots of an example's row stand in a sense."""

"""The parts of a CLDF metadata file that Kusanya goes by."""

from typing import Any

import msgspec
import webencodings

from lexicon.formats.cldf.terms import GENERATOR
from lexicon.formats.decoding import decode
from workbench.errors import Refusal


class Dialect(msgspec.Struct, rename="camel"):
    delimiter: str = ","
    quote_char: str | None = '"'
    double_quote: bool = True
    comment_prefix: str | None = None
    encoding: str = "utf-8"
    header: bool = True
    header_row_count: int | None = None
    skip_rows: int = 0
    skip_columns: int = 0
    skip_initial_space: bool = False


class Inherited(msgspec.Struct, rename="camel"):
    """What a column takes from its schema, table or data set unless it says otherwise."""

    lang: str | None = None
    null: str | list[str] | None = None
    separator: str | None = None


class Column(Inherited):
    name: str = ""
    titles: str | list[str] | dict[str, str | list[str]] = ""
    property_url: str | None = None
    virtual: bool = False
    description: Any = msgspec.field(default="", name="dc:description")


class Reference(msgspec.Struct):
    resource: str = ""


class ForeignKey(msgspec.Struct, rename="camel"):
    column_reference: str | list[str]
    reference: Reference


class Schema(Inherited):
    columns: list[Column] = []
    foreign_keys: list[ForeignKey] = []


class Table(Inherited):
    url: str = ""
    table_schema: Schema | str = msgspec.field(default_factory=Schema)
    dialect: Dialect | None = None
    conforms_to: str | None = msgspec.field(default=None, name="dc:conformsTo")


class Metadata(Inherited):
    tables: list[Table] = []
    dialect: Dialect | None = None
    generated_by: Any = msgspec.field(default=None, name="prov:wasGeneratedBy")

    @property
    def exported(self) -> bool:
        """Whether Kusanya wrote the data set."""
        return isinstance(self.generated_by, list) and {"dc:title": GENERATOR} in self.generated_by


def is_metadata(data: bytes) -> bool:
    """True of a damaged one too, so that the reader can say what is wrong with it."""
    start: str = webencodings.decode(data[:1_000_000], "utf-8", errors="replace")[0]
    return start.lstrip().startswith("{") and "cldf.clld.org" in start and "dc:conformsTo" in start


def parse(data: bytes, name: str, shape: type[Any]) -> Any:
    try:
        return msgspec.json.decode(decode(data, name, ""), type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal(
            f"{name} is damaged or incomplete CLDF metadata ({error}): copy it again, or mend it."
        ) from None


def term(url: str | None) -> str:
    """The name of a CLDF term, or nothing for a URL of any other vocabulary."""
    vocabulary, _, name = (url or "").partition("#")
    return name if "cldf.clld.org" in vocabulary else ""


def listed(value: str | list[str] | dict[str, str | list[str]]) -> list[str]:
    if isinstance(value, dict):
        return [text for texts in value.values() for text in listed(texts)]
    return [value] if isinstance(value, str) else value

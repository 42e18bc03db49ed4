"""What providers' words for an outcome mean. Any other word settles nothing until a person explains it."""

import re
import unicodedata

PAID, FAILED, WAITING = "paid", "failed", "waiting"
_WORDS = {
    PAID: "paid, success, successful, succeeded, completed, credited, paye, succes, reussi, reussie",
    FAILED: "failed, failure, unsuccessful, rejected, declined, denied, cancelled, canceled, returned, "
    "refunded, reversed, echec, echoue, echouee, rejete, rejetee, refuse, annule, annulee",
    # The provider has the order, or lost track of it: the money may or may not arrive.
    WAITING: "processed, processing, pending, unclaimed, on hold, onhold, held, sent, submitted, accepted, "
    "queued, new, in progress, timeout, timed out, unknown, duplicate, en attente, en cours, traite",
}
MEANINGS = {word: meaning for meaning, words in _WORDS.items() for word in words.split(", ")}


def fold(text: str) -> str:
    """Without case, accents and the marks around words. A sign stays: -1 is not 1, nor ✗ ✓."""
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join(re.sub(r"[_.,:!()'\"/]|(?<=\w)-", " ", bare).split())


def says_repeat(text: str) -> bool:
    """A provider fails an order whose reference it has seen, though it paid the first."""
    return bool(re.search(r"duplicat|dupliq|doublon|\b(already|deja)\b", fold(text)))


def says_reversal(text: str) -> bool:
    """A reversal has the payment's reference, and is itself reported as completed."""
    return bool(re.search(r"\b(reversal|refund|chargeback|remboursement|annulation|extourne)\b", fold(text)))

"""What the platform's errors call for. docs/whatsapp-delivery.md gives their sources."""

from enum import Enum, auto

from collection.whatsapp.models import Line

TOKEN = "WhatsApp refuses the access token. Enter a new one: messages are kept until then."
OUTAGE = "WhatsApp cannot be reached. Messages are kept, and tried again until it can."
CAP = "This month's cap is reached. Raise it to send the messages that wait."
PAYMENT = "WhatsApp cannot charge the account. Check its payment method in WhatsApp Manager."
BLOCKED = "WhatsApp has restricted this number (error {code}). See why in WhatsApp Manager."
TESTABLE = (TOKEN, OUTAGE)
"""Any call that succeeds shows that these are over."""


class Cause(Enum):
    ACCOUNT = auto()
    """Nothing will work until someone mends it."""
    OUTAGE = auto()
    DOUBT = auto()
    """The request may have been carried out."""
    RATE = auto()
    PAIR = auto()
    WINDOW = auto()
    MEDIA = auto()
    LASTING = auto()


TOKEN_CODES = (0, 3, 10, 190, *range(200, 300), 401, 131005)
CODES = {
    Cause.ACCOUNT: (*TOKEN_CODES, 368, 131031, 131037, 131042, 131045, 131048, 133010),
    Cause.OUTAGE: (1, 2, 500, 502, 503, 131000, 131016, 131057, 133004),
    Cause.DOUBT: (504,),
    Cause.RATE: (4, 429, 80007, 130429),
    Cause.PAIR: (131056,),
    Cause.WINDOW: (131047,),
    Cause.MEDIA: (131052, 131053),
}
CAUSES = {code: cause for cause, codes in CODES.items() for code in codes}


class Failure(Exception):
    """It holds nothing of the request or the reply but a code, so it is safe to log."""

    def __init__(self, cause: Cause, code: int | None = None) -> None:
        super().__init__(cause.name, code)
        self.cause, self.code = cause, code

    @property
    def trouble(self) -> str:
        if self.cause != Cause.ACCOUNT:
            return OUTAGE
        if self.code in TOKEN_CODES:
            return TOKEN
        return PAYMENT if self.code == 131042 else BLOCKED.format(code=self.code)


def coded(code: int | None, *, passing: bool = False) -> Failure:
    unknown = Cause.OUTAGE if passing else Cause.LASTING
    return Failure(unknown if code is None else CAUSES.get(code, unknown), code)


def back_off(tries: int) -> int:
    """The seconds that the platform advises."""
    return 4 ** min(tries - 1, 4)


def tell(line: Line, trouble: str) -> None:
    """Show the coordinator what is wrong, or that nothing is."""
    if line.trouble != trouble:
        Line.objects.filter(pk=line.pk).update(trouble=trouble)
        line.trouble = trouble

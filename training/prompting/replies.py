"""Finding the answer in a model's reply."""

from training.prompting.evidence import Languages
from training.prompting.failures import Failed
from training.prompting.tasks import Request
from training.spec.chat import Trouble


def parse(request: Request, reply: str, languages: Languages) -> str:
    """The translation, the chosen response, the number or the sentence. `Failed` if there is none."""
    if not reply.strip():
        raise Failed(Trouble.EMPTY, "The model's reply was empty: try again, or use another model.")
    return reply.strip()

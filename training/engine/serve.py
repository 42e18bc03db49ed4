"""Answer questions with a trained adapter, one line in and one line out."""

import re
from collections.abc import Iterable

import torch
from pydantic import ValidationError

from training.engine import artifact, labelling
from training.engine.batches import Example
from training.engine.hardware import detect
from training.engine.model import Model
from training.engine.run import Emit
from training.engine.translator import Translator
from training.spec.events import Answer, Failure, Guess
from training.spec.orders import Question, Serve
from training.spec.translating import Translate, Translated
from workbench.errors import Refusal

BLANK = re.compile(r"_{3,}")
MOST_GUESSES = 5


def serve(order: Serve, lines: Iterable[bytes], emit: Emit) -> None:
    model = artifact.load(order.adapter, detect())
    for line in lines:
        try:
            if isinstance(model, Translator):
                asked = Translate.model_validate_json(line)
                emit(Translated(texts=model.translate(asked.texts, asked.into_own)))
            else:
                emit(Answer(guesses=answer(model, Question.model_validate_json(line))))
        except ValidationError:
            keys = "`texts` and `into_own`" if isinstance(model, Translator) else "`text` and `words`"
            emit(Failure(message=f"A question is one line of JSON with {keys}."))
        except Refusal as refusal:
            emit(Failure(message=str(refusal)))


def answer(model: Model, question: Question) -> list[Guess]:
    if model.task is None:
        return _fill(model, question.text)
    tokens = [question.text] if model.task == "classify" else question.words
    if not "".join(tokens).strip():
        raise Refusal("Type a sentence to try the model on.")
    (table,) = labelling.probabilities(model, [labelling.windows(model, tokens)])
    return [
        Guess(piece=token, label=model.labels[number], confidence=confidence)
        for token, row in zip(tokens, table, strict=True)
        for number, confidence in _best(row, MOST_GUESSES if model.task == "classify" else 1)
    ]


def _fill(model: Model, text: str) -> list[Guess]:
    tokenizer = model.tokenizer
    ids = tokenizer(BLANK.sub(tokenizer.mask_token, text), add_special_tokens=False).input_ids
    blanks = [at for at, piece in enumerate(ids) if piece == tokenizer.mask_token_id]
    if not blanks:
        raise Refusal("Type ___ (three underscores) where the model should fill in a word.")
    starts = [max(0, min(at - model.room // 2, len(ids) - model.room)) for at in blanks]
    examples = [
        Example(model.framed(ids[start : start + model.room]), [1 + at - start], [], 1)
        for at, start in zip(blanks, starts, strict=True)
    ]
    guesses = []
    for blank, table in sorted(dict(model.predict(examples)).items()):
        row = table[0, : len(tokenizer)].exp()
        row[tokenizer.all_special_ids] = 0
        piece = "___" if len(blanks) == 1 else f"___ {blank + 1}"
        fillers = ((tokenizer.decode([number]).strip(), share) for number, share in _best(row, 100))
        # WordPiece marks with ## a piece that can only continue a word.
        words = [(word, share) for word, share in fillers if word and not word.startswith("##")]
        guesses += [Guess(piece=piece, label=word, confidence=share) for word, share in words[:MOST_GUESSES]]
    return guesses


def _best(probabilities: torch.Tensor, count: int) -> Iterable[tuple[int, float]]:
    top = probabilities.topk(min(count, len(probabilities)))
    return zip(top.indices.tolist(), top.values.tolist(), strict=True)

"""Answer questions with a trained adapter, one line in and one line out."""

import re
from collections.abc import Iterable

import torch
from pydantic import ValidationError

from training.engine import artifact, forward, objectives, writing
from training.engine.batches import Tokens
from training.engine.dialogue import Dialogue
from training.engine.hardware import detect
from training.engine.labelling import Labeller
from training.engine.model import Model
from training.engine.translator import Translator
from training.spec.card import Card
from training.spec.events import Answer, Emit, Failure, Guess
from training.spec.orders import Question, Serve
from training.spec.translating import Translate, Translated
from training.synthesis.exchanges import Exchange
from workbench.errors import Refusal

BLANK = re.compile(r"_{3,}")
MOST_GUESSES = 5
MOST_WRITTEN = 30


def serve(order: Serve, lines: Iterable[bytes], emit: Emit) -> None:
    model, card = artifact.load(order.adapter, detect()), Card.read(order.adapter)
    for line in lines:
        try:
            if isinstance(model, Translator):
                asked = Translate.model_validate_json(line)
                emit(Translated(texts=model.translate(asked.texts, asked.into_own)))
            else:
                emit(Answer(guesses=answer(model, card, Question.model_validate_json(line))))
        except ValidationError:
            keys = "`texts` and `into_own`" if isinstance(model, Translator) else "`text` and `words`"
            emit(Failure(message=f"A question is one line of JSON with {keys}."))
        except Refusal as refusal:
            emit(Failure(message=str(refusal)))


def answer(model: Model, card: Card, question: Question) -> list[Guess]:
    if not question.text.strip():
        raise Refusal("Type a sentence to try the model on.")
    if card.recipe == "dictionary" and card.task:
        tokens = [question.text] if card.task == "classify" else question.words
        table = Labeller(model, card.task).probabilities([tokens])
        return [
            Guess(piece=token, label=model.labels[number], confidence=confidence)
            for token, row in zip(tokens, table, strict=True)
            for number, confidence in _best(row, MOST_GUESSES if card.task == "classify" else 1)
        ]
    if card.recipe == "instruct":
        (said,) = Dialogue(model).write([Exchange(question.text, "")])
        cut = "" if said.finished or not said.answer else " …"
        return [Guess(piece=question.text, label=said.answer + cut, confidence=1)]
    if model.base.family == "decoder":
        ids = model.encode([question.text.rstrip()])[0][-(model.base.room - MOST_WRITTEN) :]
        return [_written(model, question.text, model.framed(ids))]
    ids, blanks = _with_blanks(model, question.text)
    if model.base.family == "encoder":
        return _fill(model, ids, blanks)
    return [_written(model, "___", objectives.denoising(model, ids[: model.base.room], blanks).ids)]


def _written(model: Model, piece: str, ids: list[int]) -> Guess:
    (written,) = writing.write(model.network, model.tokenizer, [ids], MOST_WRITTEN)
    text = model.tokenizer.decode(written.ids, skip_special_tokens=True)
    return Guess(piece=piece, label=text.strip(), confidence=1)


def _with_blanks(model: Model, text: str) -> tuple[list[int], list[int]]:
    """The text's tokens, with one for each blank, and the blanks' places."""
    ids, *rest = model.encode([part.rstrip() for part in BLANK.split(text)])
    if not rest:
        raise Refusal("Type ___ (three underscores) where the model should fill in a word.")
    blanks = []
    for part in rest:
        blanks.append(len(ids))
        ids += [model.tokenizer.mask_token_id or 0, *part]
    return ids, blanks


def _fill(model: Model, ids: list[int], blanks: list[int]) -> list[Guess]:
    tokenizer, room = model.tokenizer, model.base.room
    starts = [max(0, min(at - room // 2, len(ids) - room)) for at in blanks]
    examples = [
        Tokens(model.framed(ids[start : start + room]), [ids[at]], [1 + at - start])
        for at, start in zip(blanks, starts, strict=True)
    ]
    guesses = []
    for blank, table in sorted(dict(forward.predict(model, forward.token_logits, examples)).items()):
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

"""Ways to ask for each thing, in the gloss languages that have them. The first of each is the plainest."""

from dataclasses import dataclass

from langcodes import Language

from workbench.writing import tags

# {own} and {gloss} are the languages' names. A list of words has one a line.
_WORDINGS = {
    "en": {
        "from": (
            "Translate from {own} into {gloss}: {text}",
            "What does this {own} sentence mean?\n{text}",
            "{text}\n\nPut that into {gloss}.",
            "Translate into {gloss}: {text}",
            "I heard someone say “{text}” in {own}. What is that in {gloss}?",
        ),
        "into": (
            "Translate into {own}: {text}",
            "How do you say “{text}” in {own}?",
            "{text}\n\nPut that into {own}.",
            "Write this in {own}.\n{text}",
            "Please translate from {gloss} to {own}: {text}",
        ),
        "definition": (
            "What does the {own} word “{text}” mean?",
            "Define “{text}” ({own}).",
            "What is “{text}” in {gloss}?",
        ),
        "definitions": (
            "Give the meaning of each {own} word.\n{text}",
            "{text}\n\nDefine these {own} words.",
        ),
        "look-up": (
            "What is the {own} word for “{text}”?",
            "How do you say “{text}” in {own}?",
            "Which {own} word means “{text}”?",
        ),
        "look-ups": ("Give the {own} word for each.\n{text}", "{text}\n\nWhat are these in {own}?"),
        "glossing": (
            "Gloss this {own} sentence: {text}",
            "Give an interlinear gloss.\n{text}",
            "{text}\n\nGloss each word.",
        ),
        "segmenting": (
            "Split this {own} sentence into morphemes, and gloss them: {text}",
            "Segment and gloss.\n{text}",
        ),
        "usage": ("Use “{text}” in a sentence.", "Give an example with the word “{text}”."),
        "in own": ("{text}\nAnswer in {own}.", "Reply in {own}. {text}"),
        "in gloss": ("{text}\nAnswer in {gloss}.", "Reply in {gloss}. {text}"),
        "gloss first": ("{text}\nAnswer in {gloss} first, then in {own}.",),
        "in Latin": ("{text}\nWrite {own} in Latin letters.",),
        "romanise": ("Write this in Latin letters: {text}", "Romanise this {own} text.\n{text}"),
        "unromanise": ("Write this in the usual script of {own}: {text}",),
    },
    "fr": {
        "from": (
            "Traduis en {gloss} cette phrase en {own} : {text}",
            "Que signifie cette phrase en {own} ?\n{text}",
            "{text}\n\nMets cela en {gloss}.",
            "Traduisez en {gloss} : {text}",
            "J'ai entendu « {text} » en {own}. Comment le dit-on en {gloss} ?",
        ),
        "into": (
            "Traduis en {own} : {text}",
            "Comment dit-on « {text} » en {own} ?",
            "{text}\n\nMets cela en {own}.",
            "Écris ceci en {own}.\n{text}",
            "Pourriez-vous traduire ceci en {own} ? {text}",
        ),
        "definition": (
            "Que signifie le mot « {text} » en {own} ?",
            "Définis « {text} » ({own}).",
            "Que veut dire « {text} » ?",
        ),
        "definitions": (
            "Donne le sens de chaque mot ({own}).\n{text}",
            "{text}\n\nDéfinis ces mots ({own}).",
        ),
        "look-up": (
            "Quel est le mot pour « {text} » en {own} ?",
            "Comment dit-on « {text} » en {own} ?",
            "En {own}, quel mot signifie « {text} » ?",
        ),
        "look-ups": ("Donne chaque mot en {own}.\n{text}", "{text}\n\nComment dit-on cela en {own} ?"),
        "glossing": (
            "Glose cette phrase en {own} : {text}",
            "Donne une glose interlinéaire.\n{text}",
            "{text}\n\nGlose chaque mot.",
        ),
        "segmenting": (
            "Découpe cette phrase en morphèmes, puis glose-les : {text}",
            "Segmente et glose.\n{text}",
        ),
        "usage": ("Emploie « {text} » dans une phrase.", "Donne un exemple avec le mot « {text} »."),
        "in own": ("{text}\nRéponds en {own}.", "Répondez en {own}. {text}"),
        "in gloss": ("{text}\nRéponds en {gloss}.", "Répondez en {gloss}. {text}"),
        "gloss first": ("{text}\nRéponds d'abord en {gloss}, puis en {own}.",),
        "in Latin": ("{text}\nÉcris en {own} avec l'alphabet latin.",),
        "romanise": ("Écris ceci en lettres latines : {text}", "Romanise ce texte en {own}.\n{text}"),
        "unromanise": ("Écris ceci en {own}, dans son écriture habituelle : {text}",),
    },
}


@dataclass(frozen=True)
class Wordings:
    language: str
    """That the requests are in."""
    own: str
    gloss: str

    @classmethod
    def between(cls, own: str, gloss: str) -> "Wordings":
        language = next((tag for tag in _WORDINGS if tags.same_language(tag, gloss)), "en")
        return cls(language, _name(own, language), _name(gloss, language))

    def ask(self, what: str, text: str, which: int) -> str:
        forms = _WORDINGS[self.language][what]
        return forms[which % len(forms)].format(own=self.own, gloss=self.gloss, text=text)


def _name(tag: str, spoken: str) -> str:
    language = Language.get(tag, normalize=False)
    return tag if tags.is_private(language) else language.language_name(spoken)

"""Telling what a model says about its task from its answer.

The instructions are in English, and so is most of such talk. The rest is in the gloss language, and is known
by its word for translating. "I cannot come" and "Sure!" are good translations, so one sign is seldom enough.
"""

import regex

from training.prompting.evidence import Languages

ANSWER = [
    "answer",
    "réponse",
    "respuesta",
    "resposta",
    "antwort",
    "ответ",
    "jawaban",
    "jibu",
    "الجواب",
    "答案",
]
TRANSLATING = regex.compile(
    r"translat|tradu[cizç]|übersetz|vertal|перев[ое][дс]|erjemah|tafsiri|ترجم|अनुवाद|翻[译譯訳]|번역|แปล(?![กง])",
    regex.I,
)
# Words of the task, which a sentence seldom holds unless its glosses do.
SHOP = regex.compile(
    rf"{TRANSLATING.pattern}|\b(?:gloss|morphem|linguist|keyword|dictionary entr|an AI\b|language model)"
    r"|\b(?:the|this|that|your) (?:given |provided )?(?:input|sentence|prompt|request|text)\b"
    r"|\b(?:more|enough|additional|sufficient) (?:context|information|evidence)\b|</?[a-z]+>",
    regex.I,
)
UNABLE = regex.compile(
    r"\b(?:can[’']?t|cannot|can not|unable|not able|not possible|impossible|won[’']t|sorry|apolog|not enough"
    r"|(?:do not|don[’']t) (?:know|have|understand)|not familiar|désolé|ne peux|no puedo|lo siento|não (?:posso|consigo)"
    r"|kann .{0,60}nicht|не могу|tidak (?:dapat|bisa)|maaf|siwezi|samahani)|لا (?:أستطيع|يمكن)|无法|抱歉",
    regex.I,
)
ASSISTANT = regex.compile(
    r"(?:help|assist)(?: you)? with (?:that|this|it)\b|how (?:can|may) I (?:help|assist)|(?:cannot|can[’']t) (?:comply|fulfil|provide)"
    r"|please provide|let me know if|hope (?:this|that) helps|(?:happy|glad|here) to (?:help|assist)|feel free to",
    regex.I,
)
PLEASANTRY = regex.compile(r"(?:sure|certainly|of course|okay|ok|alright|bien sûr|claro)[.!]?", regex.I)
REMARKS = regex.compile(
    r"[(\[]?(?:notes?|explanation|reasoning|breakdown|literally|lit\.|alternative\w*)\s*[:：]", regex.I
)
REMARK_AFTER = regex.compile(r"\s+[(\[](?:note|literally|lit\.)[^()]*[)\]]\.?$", regex.I)
LABEL = regex.compile(r"([^:：]{1,120})[:：]\s*(.*)")
MEANS = regex.compile(
    r'.*\b(?:translates?|translated|translation\b.*\bis|means)(?: (?:to|as|into \w+ as))?,? (["“«].+["”»])\.?'
)


def declines(text: str, known: str) -> bool:
    return bool(UNABLE.search(text)) and is_talk(text, known)


def doubts(text: str) -> bool:
    return bool(UNABLE.search(text) or regex.search(r"\b(?:not|no)\b|\?", text, regex.I))


def is_talk(text: str, known: str) -> bool:
    """`known` is the input with its glosses."""
    terms = (term.split()[-1].casefold() for term in SHOP.findall(text))
    return bool(ASSISTANT.search(text)) or any(term not in known.casefold() for term in terms)


def offered(lines: list[str], known: str, languages: Languages) -> list[str]:
    """The lines that could be the answer: those that the last label points to, or else all but the talk."""
    names = {
        name.casefold() for name in (languages.own, languages.gloss, *ANSWER, "sentence", "output", "result")
    }
    found: list[str] = []
    remarking = False
    for line in lines:
        label, rest = parts.groups() if (parts := LABEL.fullmatch(line)) else ("", "")
        terms = set(label.casefold().split())
        if REMARKS.match(line) or terms & {"literal", "word-by-word", "alternative"}:
            remarking = True
        elif means := MEANS.fullmatch(line):
            if not found and not UNABLE.search(line[: means.start(1)]):
                found = [means[1]]
        elif (
            label.casefold() in names
            or (TRANSLATING.search(label) and (is_talk(label, known) or len(terms) <= 2))
            or (terms & {"sentence", "answer"} and (len(terms) <= 3 or "here" in label.casefold()))
        ):
            if UNABLE.search(label):
                return []
            found, remarking = [rest] if rest else [], False
        elif declines(line, known) and not found:
            return []
        elif line.endswith((":", "：")) and not (len(lines) == 1 and ":" in known):
            remarking = bool(found) and not PLEASANTRY.fullmatch(found[0])
            found = found if remarking else []
        elif not remarking:
            found.append(line)
    found = [REMARK_AFTER.sub("", line) for line in found]
    if len(lines) > 1 and found and PLEASANTRY.fullmatch(found[0]):
        del found[0]
    return [line for line in found if not is_talk(line, known)]

"""What the Cloud API refuses in a message, from its documentation and pywa's. No live account was tried."""

import re

MEGABYTE = 2**20
MEDIA = {
    "audio": ({"audio/aac", "audio/amr", "audio/mpeg", "audio/mp4", "audio/ogg"}, 16 * MEGABYTE),
    "image": ({"image/jpeg", "image/png"}, 5 * MEGABYTE),
}
SIGNATURES = {
    "audio/ogg": rb"OggS.{24}OpusHead.\x01",  # Opus alone, and in mono.
    "audio/mp4": rb".{4}ftyp",
    "audio/mpeg": rb"ID3|\xff",
    "audio/aac": rb"\xff",
    "audio/amr": rb"#!AMR",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/png": rb"\x89PNG",
}
ERRORS = {
    2: (503, "Service temporarily unavailable"),
    100: (400, "Invalid parameter"),
    190: (401, "Error validating access token: Session has expired"),
    130429: (400, "Rate limit hit"),
    131000: (500, "Something went wrong"),
    131008: (400, "Required parameter is missing"),
    131009: (400, "Parameter value is not valid"),
    131016: (503, "Service unavailable"),
    131026: (400, "Message undeliverable"),
    131047: (400, "Re-engagement message"),
    131053: (400, "Media upload error"),
    131056: (400, "(Business Account, Consumer Account) pair rate limit hit"),
    132000: (400, "Number of parameters does not match the expected number of params"),
    132001: (404, "Template name does not exist in the translation"),
    132018: (400, "There's an issue with the parameters in your template"),
}


class GraphError(Exception):
    def __init__(self, code, details=""):
        self.code, self.details = code, details
        self.status, self.title = ERRORS[code]

    def as_reply(self):
        data = {"messaging_product": "whatsapp", "details": self.details}
        message = f"(#{self.code}) {self.title}"
        return {
            "error": {"message": message, "type": "OAuthException", "code": self.code, "error_data": data}
        }

    def as_status(self):
        data = {"details": self.details}
        return {"code": self.code, "title": self.title, "message": self.title, "error_data": data}


def _sized(value, most, what, code=131009):
    if not (len(value.strip()) if isinstance(value, str) else len(value)) or len(value) > most:
        raise GraphError(code, f"{what} length invalid. Min length: 1, Max length: {most}")


def _unique(values, what):
    if len(set(values)) < len(values):
        raise GraphError(131009, f"Duplicate {what}")


def check_upload(mime, content):
    for types, most in MEDIA.values():
        if mime in types:
            return _sized(content, most, "File", 100)
    raise GraphError(100, f"Param file must be a file of a supported type. Received file of type '{mime}'.")


def check_playable(mime, content):
    """The platform looks inside a file only once it has taken the message."""
    if not re.match(SIGNATURES[mime], content, re.DOTALL):
        raise GraphError(131053, f"The file was uploaded as {mime}, but on processing it is not.")


def check_interactive(body):
    _sized(body["body"]["text"], 1024, "Body text")
    for part in ("header", "footer"):
        if "text" in body.get(part, ()):
            _sized(body[part]["text"], 60, part)
    action = body["action"]
    if body["type"] == "button":
        rows, most_rows, most_title, most_id = [each["reply"] for each in action["buttons"]], 3, 20, 256
        _unique([row["title"] for row in rows], "button title")
    elif body["type"] == "list":
        _sized(action["button"], 20, "Button text")
        _sized(sections := action["sections"], 10, "Sections")
        for section in sections:
            if len(sections) > 1 or section.get("title"):
                _sized(section["title"], 24, "Section title")
        rows, most_rows, most_title, most_id = [row for each in sections for row in each["rows"]], 10, 24, 200
    else:
        raise GraphError(131009, "Unsupported interactive message type")
    _sized(rows, most_rows, "Buttons or rows")
    _unique([row["id"] for row in rows], "id")
    for row in rows:
        _sized(row["title"], most_title, "Title")
        _sized(row["id"], most_id, "Id")
        if row.get("description"):
            _sized(row["description"], 72, "Description")
    return rows


def fill_template(body, registered):
    """`registered` has each template's text, by its name and language."""
    if (text := registered.get((body["name"], body["language"]["code"]))) is None:
        raise GraphError(132001, f"template name ({body['name']}) does not exist in that language")
    parts = [part for part in body.get("components") or () if part["type"].lower() == "body"]
    given = [parameter for part in parts for parameter in part["parameters"]]
    values = {each.get("parameter_name", str(place)): each["text"] for place, each in enumerate(given, 1)}
    if set(values) != set(re.findall(r"{{(\w+)}}", text)):
        raise GraphError(132000, "body: number of localizable_params does not match")
    if any(re.search(r"[\n\t]| {5}", value) for value in values.values()):
        raise GraphError(
            132018, "Param text cannot have new-line/tab characters or over 4 consecutive spaces"
        )
    return re.sub(r"{{(\w+)}}", lambda blank: values[blank[1]], text)


def read(message, templates, media):
    """What a person would see of it: its text, its buttons or rows, and its file's type and content."""
    kind = message["type"]
    body = message[kind]
    if "biz_opaque_callback_data" in message:
        _sized(message["biz_opaque_callback_data"], 512, "biz_opaque_callback_data", 100)
    if kind == "text":
        _sized(body["body"], 4096, "Param text['body']", 100)
        return body["body"], [], None
    if kind == "interactive":
        rows = check_interactive(body)
        return body["body"]["text"], rows, None
    if kind == "template":
        return fill_template(body, templates), [], None
    if kind not in MEDIA:
        raise GraphError(100, f"Param type '{kind}' is not one that this stand-in knows.")
    if (file := media.get(body["id"])) is None or file[0].partition(";")[0] not in MEDIA[kind][0]:
        raise GraphError(
            100, f"Param {kind}['id'] is not a valid whatsapp business account media attachment ID"
        )
    if caption := body.get("caption", ""):
        _sized(caption, 1024 if kind == "image" else 0, "Caption", 100)
    return caption, [], file

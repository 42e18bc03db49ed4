"""Reading and writing a chat, in plain SQL since every message does both."""

from collection.whatsapp.models import Chat, Message
from workbench.projects import sql
from workbench.projects.models import Identity, Person, Project

CHAT = sql.Columns(chat=Chat, question=Message, person=Person, project=Project)
LOCK = f"""
    SELECT {CHAT.sql}, person.roles <> '{{}}' AND chat.key IN (
        SELECT key FROM projects_identity WHERE person_id = person.id AND kind = '{Identity.Kind.WHATSAPP}'
    )
    FROM (SELECT * FROM whatsapp_chat WHERE id = %(chat)s FOR NO KEY UPDATE) chat
        JOIN projects_project project ON project.id = %(project)s AND project.id = chat.project_id
        LEFT JOIN LATERAL (SELECT * FROM whatsapp_message WHERE id = question_id OFFSET 0) question ON true
        LEFT JOIN LATERAL (SELECT * FROM projects_person WHERE id = chat.person_id OFFSET 0) person ON true
"""
CHANGING = ("person_id", "language", "question_id", "hand", "hand_until", "heard_at", "stopped")
SAVE = (
    f"UPDATE whatsapp_chat SET {', '.join(f'{name} = %({name})s' for name in CHANGING)} WHERE id = %(chat)s"
)


def lock(chat_id: int) -> tuple[Chat, bool]:
    """The chat, and whether its person is still one of its `talk.members`."""
    [row] = sql.often(LOCK, chat=chat_id)
    chat, question, person, project, is_member = CHAT.read(row)
    if person:
        person.project = project
    chat.question, chat.person = question, person
    return chat, bool(is_member)


def save(chat: Chat) -> None:
    sql.often(SAVE, chat=chat.pk, **{name: getattr(chat, name) for name in CHANGING})

"""What each role in a project may do."""

from enum import Enum

from django.core.exceptions import PermissionDenied
from django.db import models

from workbench.errors import Refusal


class Forbidden(Refusal, PermissionDenied):
    """A refusal because of who asks."""


class Role(models.TextChoices):
    OWNER = "owner"
    COORDINATOR = "coordinator"
    TREASURER = "treasurer"
    LINGUIST = "linguist"
    REVIEWER = "reviewer"
    RESEARCHER = "researcher"
    CONTRIBUTOR = "contributor"


class Permission(Enum):
    """Each value completes "Your role does not let you …"."""

    READ = "read this project"
    CONTRIBUTE = "contribute"
    REVIEW = "review contributions"
    IMPORT = "import files"
    CURATE = "edit the dictionary, writing systems and dialects"
    COORDINATE = "manage people and campaigns"
    PAY = "pay people"
    ACCOUNT = "keep the books"
    TRANSLATE = "translate the app"
    TRAIN = "train models"
    GOVERN = "decide how the project's data is used"


MEMBER = frozenset({Permission.READ, Permission.CONTRIBUTE})
PERMISSIONS: dict[str, frozenset[Permission]] = {
    Role.OWNER: frozenset(Permission),
    Role.COORDINATOR: MEMBER
    | {Permission.REVIEW, Permission.COORDINATE, Permission.TRANSLATE, Permission.ACCOUNT},
    Role.TREASURER: MEMBER | {Permission.PAY, Permission.ACCOUNT},
    Role.LINGUIST: MEMBER | {Permission.REVIEW, Permission.IMPORT, Permission.CURATE, Permission.TRANSLATE},
    Role.REVIEWER: MEMBER | {Permission.REVIEW},
    Role.RESEARCHER: MEMBER | {Permission.IMPORT, Permission.TRAIN},
    Role.CONTRIBUTOR: MEMBER,
}
DUTIES = {
    Role.OWNER: "does everything, and decides how data is used",
    Role.COORDINATOR: "runs campaigns, adds people and reviews",
    Role.TREASURER: "pays people, and sees where their money goes",
    Role.LINGUIST: "edits the dictionary, imports and reviews",
    Role.REVIEWER: "accepts or rejects contributions",
    Role.RESEARCHER: "imports data and trains models",
    Role.CONTRIBUTOR: "gives words and sentences",
}

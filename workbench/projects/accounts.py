"""Accounts and their one-time sign-in links."""

import secrets
from typing import Any

from django.contrib.auth.hashers import make_password
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import slugify
from sesame.utils import get_token

from workbench.projects.models import User

OPERATOR = "owner"


def operator() -> User:
    """The account of whoever runs the server. It has no password until they set one."""
    defaults = {"is_superuser": True, "password": make_password(None)}
    return User.objects.get_or_create(username=OPERATOR, defaults=defaults)[0]


def create(name: str) -> User:
    return User.objects.create_user(f"{slugify(name)[:30] or 'member'}-{secrets.token_hex(3)}")


def sign_in_path(user: User) -> str:
    return reverse("sign-in-link", args=[get_token(user)])


def invitation_path(user: User) -> str:
    """A link to send in a message. It asks before signing in, so a chat app's preview cannot spend it."""
    return reverse("invitation", args=[get_token(user)])


def is_by_link(request: HttpRequest, credentials: dict[str, Any] | None) -> bool:
    return "sesame" in (credentials or {})

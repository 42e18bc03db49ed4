"""Secrets that the database holds and that a copy of it alone does not give away."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet
from django.utils.crypto import salted_hmac


def cipher(use: str) -> Fernet:
    """Its key derives from SECRET_KEY and the use, so a secret sealed for one use opens for no other."""
    return Fernet(urlsafe_b64encode(salted_hmac(use, "", algorithm="sha256").digest()))

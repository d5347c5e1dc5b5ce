"""Random secrets. Only their hashes are stored, so that a copy of the database opens nothing."""

import hashlib
import secrets

TOKEN_BYTES = 24


def new_token() -> str:
    # In hexadecimal, so that a command line never takes one for an option.
    return secrets.token_hex(TOKEN_BYTES)


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def same(given: str, wanted: str) -> bool:
    """In a time that tells nothing of how nearly they match."""
    return secrets.compare_digest(hashed(given), hashed(wanted))

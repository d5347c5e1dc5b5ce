"""Instructors and designers: their passwords, their logins, and the limit on guessing."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Literal, Self

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from cabtime_core.errors import InputError
from cabtime_telemetry.names import name_key, tidy_name
from cabtime_telemetry.schema import AccountRow, LoginRow
from cabtime_telemetry.school.tokens import hashed, new_token

Role = Literal["instructor", "designer"]

SHORTEST_PASSWORD, LONGEST_PASSWORD = 10, 200
LOGIN_LASTS = timedelta(hours=12)

# Wrong passwords that one computer may try within the window [s]: for one name, and for all names together.
TRIES_A_NAME, TRIES_IN_ALL, TRIES_WINDOW = 5, 20, 15 * 60

HASHER = PasswordHasher()


@dataclass(frozen=True)
class Account:
    id: int
    name: str
    role: str

    @classmethod
    def of(cls, row: AccountRow) -> Self:
        return cls(row.id, row.name, row.role)


def account_called(session: Session, name: str) -> AccountRow | None:
    return next((row for row in session.scalars(select(AccountRow)) if name_key(row.name) == name_key(name)), None)


def add_account(session: Session, name: str, role: Role, password: str) -> AccountRow:
    if account_called(session, name := tidy_name(name, "Name")):
        raise InputError("Name", "", f"there is an account called '{name}' already", "Choose another name.")
    session.add(row := AccountRow(name=name, role=role, password_hash=_hash(password)))
    session.flush()
    return row


def set_password(session: Session, account: AccountRow, password: str) -> None:
    """Also ends the account's logins."""
    account.password_hash = _hash(password)
    session.execute(delete(LoginRow).where(LoginRow.account_id == account.id))


def with_password(session: Session, name: str, password: str) -> AccountRow | None:
    """An unknown name takes as long as a wrong password."""
    account = account_called(session, name)
    try:
        HASHER.verify(account.password_hash if account else _decoy(), password)
    except VerificationError:
        return None
    return account


def log_in(session: Session, account: AccountRow) -> str:
    """The token for the browser to keep."""
    now, token = datetime.now(UTC), new_token()
    session.execute(delete(LoginRow).where(LoginRow.expires_at < now))
    session.add(LoginRow(token_hash=hashed(token), account_id=account.id, expires_at=now + LOGIN_LASTS))
    return token


def log_out(session: Session, token: str) -> None:
    session.execute(delete(LoginRow).where(LoginRow.token_hash == hashed(token)))


def logged_in(session: Session, token: str) -> Account | None:
    current = LoginRow.token_hash == hashed(token), LoginRow.expires_at > datetime.now(UTC)
    row = session.scalar(select(AccountRow).join(LoginRow).where(*current))
    return Account.of(row) if row else None


class Attempts:
    """Counts by the computer that tries, so that a prankster elsewhere cannot lock an instructor out."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._failed: list[tuple[float, str, str]] = []

    def allow(self, address: str, name: str) -> bool:
        """An attempt counts as failed from its start, so that many at once gain nothing."""
        now, key = self._clock(), hashed(name_key(name))
        with self._lock:
            self._failed = [attempt for attempt in self._failed if now - attempt[0] < TRIES_WINDOW]
            names = [tried for _, source, tried in self._failed if source == address]
            if allowed := names.count(key) < TRIES_A_NAME and len(names) < TRIES_IN_ALL:
                self._failed.append((now, address, key))
            return allowed

    def succeeded(self, address: str, name: str) -> None:
        with self._lock:
            self._failed = [attempt for attempt in self._failed if attempt[1:] != (address, hashed(name_key(name)))]


def _hash(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        remedy = f"Use {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters; a few words do well."
        raise InputError("Password", "", f"it has {len(password)} characters", remedy)
    return HASHER.hash(password)


@cache
def _decoy() -> str:
    return HASHER.hash(new_token())

"""The commands of a school: its server, accounts, stations, backups and people's data."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cabtime_core.errors import InputError, suggest

if TYPE_CHECKING:
    from cabtime_telemetry.records import Records

USUAL_PORT = 8642

app = typer.Typer()
app.add_typer(account := typer.Typer(help="Instructors' and designers' logins.", no_args_is_help=True), name="account")
app.add_typer(station := typer.Typer(help="Computers that report to a server.", no_args_is_help=True), name="station")
app.add_typer(person := typer.Typer(help="All that is held about one person.", no_args_is_help=True), name="person")

Name = Annotated[str, typer.Argument(metavar="NAME")]
File = Annotated[Path, typer.Argument(metavar="FILE")]


class Role(StrEnum):
    instructor = "instructor"
    designer = "designer"


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = USUAL_PORT,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other computers and phones in.")] = "127.0.0.1",
    url: Annotated[str | None, typer.Option(help="The address by which they know this server.")] = None,
    certificate: Annotated[Path | None, typer.Option(metavar="PEM", help="Serve HTTPS with this.")] = None,
    key: Annotated[Path | None, typer.Option(metavar="PEM", help="The certificate's private key.")] = None,
    browser: Annotated[bool, typer.Option(help="Whether to open one, when started from a terminal.")] = True,
) -> None:
    """Serve the instructor's and the designer's pages."""
    import threading
    import webbrowser

    from cabtime_telemetry.web.server import Listening, serving

    with serving(_records(), Listening(host, port, url and _web_address(url, "--url"), certificate, key)) as server:
        print(f"Cabtime is at {server.first_page}\nPress Ctrl-C to stop.", flush=True)
        if browser and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=(server.first_page,), daemon=True).start()
        server.run()


@app.command()
def backup(file: File) -> None:
    """Write all records and logs to one zip file."""
    from cabtime_telemetry.school.backup import back_up

    records = _records()
    print(f"Wrote {file}, from {records.folder}. Runs in it: {back_up(records, file)}.")


@app.command()
def restore(file: File) -> None:
    """Read a backup into an empty data folder."""
    from cabtime_telemetry.school import backup

    print(f"Restored {file}. Runs in it: {backup.restore(_records(), file)}.")


@app.command()
def roster(
    file: File,
    class_name: Annotated[
        str | None, typer.Option("--class", help="For rows that name no class. By default, the file's name.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show how the file is read.")] = False,
) -> None:
    """Enrol the trainees in a CSV or Excel file."""
    from cabtime_telemetry.school.roster import doubts, enrol_all, read_roster

    entries = read_roster(file)
    for doubt in doubts(entries):
        print(f"cabtime: {file}: {doubt}", file=sys.stderr)
    if dry_run:
        print("\n".join(f"{entry.name}\t{entry.reference}\t{entry.class_name}" for entry in entries))
        return
    with _records().session() as session:
        done = enrol_all(session, entries, class_name or file.stem)
    print(f"{', '.join(row.name for row in done.classes)}: {done.new} new, {done.known} known already.")


@account.command("add")
def add_account(name: Name, role: Role = Role.instructor) -> None:
    """Make an account. The password is asked for, or read from standard input."""
    from cabtime_telemetry.school import accounts

    password = _password()
    with _records().session() as session:
        accounts.add_account(session, name, role.value, password)
    print(f"{name} can now log in.")


@account.command("password")
def reset_password(name: Name) -> None:
    """Set a new password, and log the account out everywhere."""
    from sqlalchemy import select

    from cabtime_telemetry.schema import AccountRow
    from cabtime_telemetry.school import accounts

    with _records().session() as session:
        if not (found := accounts.account_called(session, name)):
            raise InputError(
                name, "", "there is no such account", suggest(name, session.scalars(select(AccountRow.name)))
            )
        accounts.set_password(session, found, _password())
    print(f"{name} has a new password.")


@station.command("add")
def add_station(name: Name) -> None:
    """On the server: print a token for a station, in place of any that it had."""
    from cabtime_telemetry.school.stations import admit

    with _records().session() as session:
        token = admit(session, name)
    print(token)


@station.command()
def join(
    url: Annotated[str, typer.Argument(metavar="URL")], token: Annotated[str, typer.Argument(metavar="TOKEN")]
) -> None:
    """Report to that server from now on."""
    from cabtime_telemetry.school.address import JOINED, SERVING, Address, refuse_newer
    from cabtime_telemetry.school.copies import Copies
    from cabtime_telemetry.school.courier import Courier, ServerAway

    records, url = _records(), _web_address(url, "URL")
    if not (token.isascii() and token.isalnum()):
        raise InputError("TOKEN", "", "is not a station's token", "Copy it from the server's Settings page.")
    if (records.folder / SERVING).exists():
        raise InputError(records.folder, "", "these records are a server's", "Its own computer need not join.")
    refuse_newer(records.folder / JOINED)
    try:
        Courier(records, address := Address(url=url, public_url=url, token=token)).fetch_bulletin()
    except ServerAway as error:
        raise InputError("station join", "", str(error).rstrip("."), "Nothing has changed.") from None
    with records.explained():
        address.save(records.folder / JOINED)
    print(f"Joined {url} as {Copies(records.folder).bulletin().station}.")


@station.command()
def sync() -> None:
    """Deliver what is waiting, and fetch the roster. The game does both by itself."""
    from cabtime_core.errors import CabtimeError
    from cabtime_telemetry.school.courier import Courier

    print(f"Delivered: {(courier := Courier(_records())).sync()}.")
    if refusals := courier.refusals():
        raise CabtimeError("\n".join(["The server refused these, which are kept here:", *refusals]))


@station.command()
def leave() -> None:
    """Stop reporting. The runs that were driven here stay."""
    from cabtime_telemetry.school import privacy
    from cabtime_telemetry.school.address import JOINED, refuse_newer
    from cabtime_telemetry.school.copies import Copies

    records = _records()
    refuse_newer(records.folder / JOINED)
    copies = Copies(records.folder)
    privacy.forget_idle(records, [trainee.id for trainee in copies.bulletin().roster])
    with records.explained():
        (records.folder / JOINED).unlink(missing_ok=True)
    copies.clear()
    print("This computer is on its own.")


@person.command("export")
def export_person(name: Name, path: Annotated[Path, typer.Option("--output", "-o", metavar="ZIP")]) -> None:
    """Write their rows and their logs to one zip file."""
    from cabtime_core.outputs import output
    from cabtime_telemetry.school import privacy

    player_id = _player_id(records := _records(), name)
    with output(path, ".zip") as file:
        privacy.export_person(records, player_id, file)


@person.command("erase")
def erase_person(name: Name, yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False) -> None:
    """Erase their name, runs, logs and answers for good."""
    from cabtime_telemetry.school import privacy

    player_id = _player_id(records := _records(), name)
    if yes or typer.confirm(f"Erase all of {name}'s data for good?"):
        print(f"Erased. Runs among it: {privacy.erase_person(records, player_id)}.")


def _records() -> "Records":
    from cabtime_telemetry.records import Records

    return Records()


def _player_id(records: "Records", name: str) -> str:
    from sqlalchemy import select

    from cabtime_telemetry.records import player_called
    from cabtime_telemetry.schema import PlayerRow

    with records.session() as session:
        if not (player := player_called(session, name)):
            raise InputError(name, "", "no one has that name", suggest(name, session.scalars(select(PlayerRow.name))))
        return player.id


def _password() -> str:
    if sys.stdin.isatty():
        return typer.prompt("Password", hide_input=True, confirmation_prompt=True)
    return sys.stdin.readline().rstrip("\r\n")


def _web_address(url: str, source: str) -> str:
    """Without any page, so that one copied from a browser will do."""
    import re

    if not (found := re.match(r"(https?://)?((?:[\w.-]+|\[[0-9a-f:]+\])(:\d{1,5})?)(/|$)", url.strip(), re.IGNORECASE)):
        raise InputError(source, "", f"'{url}' is not a web address", f"Write it as http://HOST:{USUAL_PORT}.")
    return (found[1] or "http://").lower() + found[2]

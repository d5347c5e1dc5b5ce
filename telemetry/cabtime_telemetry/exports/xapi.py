"""Results as statements of the Experience API, 1.0.3, for a learning record store. Numbers are of its Part Two."""

import json
import uuid
from datetime import datetime
from typing import Any, TypeAlias
from urllib.parse import quote, urlsplit

from cabtime_core.errors import InputError
from cabtime_telemetry import mocks
from cabtime_telemetry.exports.results import Results
from cabtime_telemetry.schema import PlayerRow
from cabtime_telemetry.summary import RunSummary
from cabtime_telemetry.surveys.schema import QuizRow

Statement: TypeAlias = dict[str, Any]

# Cabtime has no address of its own, and this one is reserved never to be anyone's (RFC 2606).
CABTIME = "https://cabtime.invalid"
_ADL = "http://adlnet.gov/expapi"


def as_xapi(results: Results, home_page: str = CABTIME) -> bytes:
    """A JSON array, as a store takes it by POST. `home_page` names the school whose accounts and levels these are."""
    home = _checked(home_page)
    by_id = {one.id: _person(one, results.shared_references, home) for one in results.players}
    by_name = {one.name: by_id[one.id] for one in results.players}
    statements = []
    for run in results.runs:
        actor = _driver(run, by_name.get(run.player or ""), home)
        statements.append(standing := _run(run, actor, home))
        if run.original:
            as_marked = {"events": run.events + [overrule.event for overrule in run.overrules]}
            first = _run(run.model_copy(update=run.original.model_dump() | as_marked), actor, home)
            statements += [_voiding(first, run.overrules[-1].at, home)] if first != standing else []
        statements += _decided(run, actor, home)
    statements += [_quiz(quiz, by_id[quiz.player_id], home) for quiz in results.quizzes]
    return json.dumps(statements, indent=2).encode()


def _decided(run: RunSummary, actor: Statement, home: str) -> list[Statement]:
    """Each acceptance of a mock issues a pass of its own, which is voided when it is taken back."""
    statements, acceptance = [], {}
    for decision in run.decisions:
        as_a_pass = run.model_copy(update={"outcome": "passed", "score": decision.score, "mock": [], "events": []})
        if decision.accepted:
            acceptance = {"accepted": {"by": decision.by, "at": _time(decision.at), "reason": decision.reason}}
        # With no acceptance before it, what is taken back is a pass from before mocks were told apart.
        passed = _run(as_a_pass, actor, home, **acceptance)
        if not decision.accepted:
            statements.append(_voiding(passed, decision.at, home))
        elif decision is run.decisions[-1]:
            statements.append(passed)
    return statements


def _run(run: RunSummary, actor: Statement, home: str, **more: object) -> Statement:
    """As it was sat: a mock is an attempt, whatever was decided later."""
    verdict = mocks.verdict(run.outcome, bool(run.mock))
    # The score is not scaled: points have no known maximum, and penalties are no percentage (2.4.5.1).
    result: Statement = {"score": {"raw": run.score}, "duration": f"PT{run.sim_seconds:.2f}S"}
    if marked := verdict in ("passed", "failed"):
        result["success"] = verdict == "passed"
    result["completion"] = marked and not any(event.fails or event.rule == "time_limit" for event in run.events)
    result["extensions"] = _extensions(score_kind=run.score_kind)
    about = _extensions(machine=run.machine, rubric=run.rubric, synthetic=run.synthetic, caveats=run.caveats)
    about |= _extensions(**more) | (_extensions(mock=run.mock) if verdict == "mock" else {})
    return _statement(
        actor,
        verdict if marked else "attempted",
        _activity(f"{home}/levels/{quote(run.level, safe='')}", run.level, "simulation"),
        run.started_at,
        result=result,
        context={"registration": run.run_id, "platform": "Cabtime", "extensions": about},
    )


def _quiz(quiz: QuizRow, actor: Statement, home: str) -> Statement:
    score = {"scaled": quiz.right / quiz.out_of, "raw": quiz.right, "min": 0, "max": quiz.out_of}
    return _statement(
        actor,
        "passed" if quiz.passed else "failed",
        _activity(f"{home}/quizzes/{quote(quiz.quiz, safe='')}", quiz.title, "assessment"),
        quiz.taken_at,
        result={"score": score, "success": quiz.passed, "completion": True},
        context={"platform": "Cabtime"},
    )


def _voiding(statement: Statement, at: datetime, home: str) -> Statement:
    """A statement never changes, so a verdict that was overruled is voided (2.3.2)."""
    reference = {"objectType": "StatementRef", "id": statement["id"]}
    return _statement(_agent("Cabtime", "cabtime", home), "voided", reference, at)


def _statement(actor: Statement, verb: str, thing: Statement, at: datetime, **more: Statement) -> Statement:
    """Its id follows from its content, so a store that is sent the same export twice keeps it once."""
    body = {
        "actor": actor,
        "verb": {"id": f"{_ADL}/verbs/{verb}", "display": {"en": verb}},
        "object": thing,
        **more,
        "timestamp": _time(at),
    }
    return {"id": str(uuid.uuid5(uuid.NAMESPACE_URL, json.dumps(body, sort_keys=True))), **body}


def _time(at: datetime) -> str:
    return at.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _driver(run: RunSummary, person: Statement | None, home: str) -> Statement:
    """A built-in driver's run is never put down to a person."""
    if run.synthetic:
        return _agent(f"{run.driver} driver (synthetic)", f"synthetic-{run.driver}", home)
    return person or _agent("Unknown driver", f"run-{run.run_id}", home)


def _person(player: PlayerRow, shared_references: set[str], home: str) -> Statement:
    """A store would take two with one account for one person."""
    reference = "" if player.reference in shared_references else player.reference
    return _agent(player.name, reference or player.server_id or player.id, home)


def _agent(name: str, account: str, home: str) -> Statement:
    return {"objectType": "Agent", "name": name, "account": {"homePage": home, "name": account}}


def _activity(iri: str, name: str, kind: str) -> Statement:
    definition = {"name": {"en": name}, "type": f"{_ADL}/activities/{kind}"}
    return {"objectType": "Activity", "id": iri, "definition": definition}


def _extensions(**values: object) -> Statement:
    return {f"{CABTIME}/xapi/{name}": value for name, value in values.items()}


def _checked(home_page: str) -> str:
    try:
        parts = urlsplit(home_page)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname or set(home_page) & set(' "<>?#\\^`{|}'):
        raise InputError("--home-page", "", f"'{home_page[:80]}' is not a web address", "Write it as https://HOST.")
    return home_page.rstrip("/")

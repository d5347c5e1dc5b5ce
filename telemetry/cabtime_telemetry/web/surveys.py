"""Surveys on a phone, the links that lead to them, and a run's answers on its page."""

from typing import Annotated, Any

import segno
from fastapi import Depends, Form, Request
from fastapi.responses import Response
from markupsafe import Markup

from cabtime_core.notation import parse_number
from cabtime_telemetry.schema import PlayerRow, RunRow
from cabtime_telemetry.surveys import links
from cabtime_telemetry.surveys.survey import LONGEST_COMMENT, Answers, Options, Scale, Survey, offered_surveys
from cabtime_telemetry.web.access import instructor_router, public_router
from cabtime_telemetry.web.finding import find
from cabtime_telemetry.web.visit import TEMPLATES, Missing, Visit, Visiting

public, pages = public_router(), instructor_router()

# The panels that other pages include look the surveys up for themselves.
TEMPLATES.globals["offered_surveys"] = offered_surveys

Named = Annotated[str, Form()]


async def _fields(request: Request) -> dict[str, str]:
    return {name: value for name, value in (await request.form()).items() if isinstance(value, str)}


@pages.post("/runs/{run_id}/survey-link")
def link_for_run(visit: Visiting, run_id: str, survey: Named) -> Response:
    with visit.records.session() as session:
        find(session, RunRow, run_id, "run")
    return _link_page(visit, survey, run_id=run_id)


@pages.post("/trainees/{player_id}/quiz-link")
def link_for_trainee(visit: Visiting, player_id: str, survey: Named) -> Response:
    with visit.records.session() as session:
        find(session, PlayerRow, player_id, "trainee")
    return _link_page(visit, survey, player_id=player_id)


@public.get(links.PATH + "{token}")
def questions(visit: Visiting, token: str) -> Response:
    with visit.records.session() as session:
        survey = links.linked_survey(session, token)
    if not survey:
        return visit.page("surveys/gone.html", 404)
    return visit.page("surveys/questions.html", survey=survey, longest=LONGEST_COMMENT)


@public.post(links.PATH + "{token}")
def answer(visit: Visiting, token: str, fields: Annotated[dict[str, str], Depends(_fields)]) -> Response:
    with visit.records.session() as session:
        survey = links.linked_survey(session, token)
    if survey and not (answers := _answers(survey, fields)):
        return visit.redirect(links.PATH + token, "Answer at least one question.", problem=True)
    with visit.records.session() as session:
        taken = survey and links.answer_by_link(session, token, answers)
    if not taken:
        return visit.page("surveys/gone.html", 404)
    return visit.page("surveys/thanks.html", survey=survey, answers=answers)


def _link_page(visit: Visit, name: str, **subject: str) -> Response:
    if not (survey := offered_surveys().get(name)):
        raise Missing("survey")
    link = links.make_link(visit.records, visit.request.app.state.public_url, survey, **subject)
    code = Markup(segno.make(link).svg_inline(omitsize=True, light="#fff", title="The link as a QR code"))
    context: dict[str, Any] = {"days": links.LIFETIME.days, "reachable": links.reaches_phones(link)}
    return visit.page("surveys/link.html", survey=survey, link=link, code=code, **context)


def _answers(survey: Survey, fields: dict[str, str]) -> Answers:
    """Storing them checks them."""
    answers: Answers = {}
    for question in survey.questions:
        given = fields.get(f"q_{question.name}", "").replace("\r\n", "\n")
        if isinstance(question, Scale) and (number := parse_number(given)) is not None and number.is_integer():
            answers[question.name] = int(number)
        elif given.strip():
            answers[question.name] = given if isinstance(question, Options) else given.strip()
    return answers

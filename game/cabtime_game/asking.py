"""What the game asks a player: comments on marked moments, surveys, and theory quizzes."""

from collections.abc import Sequence
from functools import partial

from cabtime_core.language import N_, _, retold
from cabtime_core.measures import clock
from cabtime_game.screens import answers as panels
from cabtime_game.screens.parts import Action, Show
from cabtime_game.screens.survey import questions
from cabtime_telemetry.records import Records
from cabtime_telemetry.runlog import RunLog
from cabtime_telemetry.school.address import server_address
from cabtime_telemetry.surveys.answers import Comment, Response, quiz_results
from cabtime_telemetry.surveys.links import make_link, reaches_phones
from cabtime_telemetry.surveys.survey import (
    AFTER_A_HEADSET,
    AFTER_A_RUN,
    MOST_QUESTIONS,
    Answers,
    FreeText,
    Survey,
    offered_surveys,
)


def after_run(show: Show, records: Records, run_id: str, in_headset: bool, then: Action) -> None:
    offered = offered_surveys()
    surveys = [offered[AFTER_A_RUN], offered[AFTER_A_HEADSET]] if in_headset else [offered[AFTER_A_RUN]]
    comment_on_moments(show, records, run_id, partial(ask, show, records, run_id, surveys, not in_headset, then))


def comment_on_moments(show: Show, records: Records, run_id: str, then: Action) -> None:
    log = records.log(run_id)
    times = list(dict.fromkeys(remark.time_s for remark in log.remarks if remark.kind == "moment"))[:MOST_QUESTIONS]
    asked = {f"moment_{number}": time_s for number, time_s in enumerate(times)}

    def done(answers: Answers) -> None:
        for name, text in answers.items():
            records.post(Comment(run_id=run_id, time_s=asked[name], text=str(text)))
        then()

    if not asked:
        then()
        return
    fields = tuple(FreeText(kind="text", name=name, text=_reminder(log, time_s)) for name, time_s in asked.items())
    survey = Survey(format=1, title=N_("What did you notice?"), purpose=N_("Moments that you marked"), questions=fields)
    questions(show, survey, done)


def ask(show: Show, records: Records, run_id: str, surveys: Sequence[Survey], by_phone: bool, then: Action) -> None:
    """One after another, about a run. With `by_phone`, a phone is offered where a server could be reached by one."""
    if not surveys:
        then()
        return
    onward = partial(ask, show, records, run_id, surveys[1:], by_phone, then)

    def done(answers: Answers) -> None:
        if answers:
            records.post(Response(survey=surveys[0], answers=answers, run_id=run_id))
        onward()

    def phone(back: Action) -> None:
        show(panels.phone_link(surveys[0], make_link(records, url, surveys[0], run_id), back, onward))

    url = address.public_url if by_phone and (address := server_address(records.folder)) else ""
    questions(show, surveys[0], done, phone if url and reaches_phones(url) else None)


def quizzes(show: Show, records: Records, player: str | None, back: Action) -> None:
    """A guest may sit one, but it is not kept."""
    player_id, again = records.player_id(player) if player else None, partial(quizzes, show, records, player, back)
    with records.session() as session:
        latest = {result.title: result for result in quiz_results(session, player_id)} if player_id else {}

    def done(quiz: Survey, answers: Answers) -> None:
        if answers and player_id:
            records.post(Response(survey=quiz, answers=answers, player_id=player_id))
        panels.marks(show, quiz, answers, again) if answers else again()

    def entry(quiz: Survey) -> panels.Entry:
        detail = _("{count} questions; {share:.0%} passes").format(count=len(quiz.marked), share=quiz.pass_mark)
        note = ""
        if result := latest.get(quiz.title):
            note = f"{_('Passed') if result.passed else _('Not passed')}, {result.right} / {result.out_of}"
        return panels.Entry(retold(quiz.title), detail, note, partial(questions, show, quiz, partial(done, quiz)))

    entries = [entry(survey) for survey in offered_surveys().values() if survey.marked]
    panels.listing(show, "quizzes", _("Theory quiz"), entries, back)


def _reminder(log: RunLog, time_s: float) -> str:
    """The time, and the last thing that had happened."""
    before = [event.text for event in log.events if event.time_s <= time_s]
    if not before:
        return _("At {time}").format(time=clock(time_s))
    return _("At {time}, after: {event}").format(time=clock(time_s), event=retold(before[-1])[:120])

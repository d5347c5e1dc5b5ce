"""A player's way through a study: consent, experience, a warm-up, each variant with its survey, and a preference."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

from cabtime_core.language import N_, _, retold
from cabtime_core.launcher import RunRequest
from cabtime_game import asking
from cabtime_game.screens import dialogs
from cabtime_game.screens.answers import Entry, listing
from cabtime_game.screens.parts import Action, Show
from cabtime_game.screens.study import reading
from cabtime_game.screens.survey import questions
from cabtime_telemetry.records import Records
from cabtime_telemetry.studies.offers import Offer, any_offered, fetch_offers, fetch_ticket, offers
from cabtime_telemetry.studies.register import EXPERIENCE, NO_PREFERENCE, Participation
from cabtime_telemetry.studies.study import blind_name
from cabtime_telemetry.studies.trials import next_step
from cabtime_telemetry.surveys.survey import AFTER_A_HEADSET, Answers, FreeText, Options, Survey, load_survey

# Has a run driven, and then passes on its id, or None if the player turned back at the briefing.
Drive: TypeAlias = Callable[[RunRequest, Callable[[str | None], object]], object]

CONSENT = (
    N_(
        "You would drive a warm-up, then {variants} versions of one machine ({runs} runs in all), and answer a few "
        "questions. You are not told how the versions differ. It is the machine that is tested, not you."
    ),
    N_(
        "The study gets your runs, the kind of controls that you use, and what you answer or write. Its designer sees "
        "them under a random code, without your name. Your instructor sees these runs under your name, like any other."
    ),
    N_(
        "Taking part is your choice. You may stop at any time, and withdraw from this menu, which takes everything of "
        "yours out of the study. Your instructor can give you a copy of your data, or erase it."
    ),
)


@dataclass(frozen=True)
class Seat:
    """What a study needs of the game."""

    show: Show
    records: Records
    player: str
    drive: Drive
    in_headset: Callable[[], bool]
    leave: Action

    def meanwhile(self, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """A server may be slow to answer, and the window must go on being drawn."""
        if not self.records.joined:
            then(work())
            return
        pool = ThreadPoolExecutor(1)
        result, panel = pool.submit(work), dialogs.notice(_("One moment"), _("Asking the server…"), None)
        pool.shutdown(wait=False)
        panel.tick = lambda: result.done() and then(result.result())
        self.show(panel)


def is_offered(records: Records) -> bool:
    with records.session() as session:
        return records.joined or any_offered(session)


def choose(
    show: Show, records: Records, player: str | None, drive: Drive, in_headset: Callable[[], bool], back: Action
) -> None:
    if not player:
        text = _("A study compares each player with themselves, so it needs to know who is driving.")
        show(dialogs.notice(_("Give your name first"), text, back))
        return
    seat, player_id = Seat(show, records, player, drive, in_headset, back), records.player_id(player)

    def list_them(_fetched: None) -> None:
        with records.session() as session:
            sittings = [Sitting(seat, player_id, offer) for offer in offers(session, player_id)]
        listing(show, "studies", _("Take part in a study"), [sitting.entry() for sitting in sittings], back)

    seat.meanwhile(partial(fetch_offers, records), list_them)


class Sitting:
    def __init__(self, seat: Seat, player_id: str, offer: Offer) -> None:
        self._seat, self._player_id, self._offer = seat, player_id, offer
        self._design, self._study = offer.design, offer.design.study

    def entry(self) -> Entry:
        place, runs = self._offer.participation, _("{runs} runs").format(runs=len(self._design.steps(0)))
        if not place:
            return Entry(retold(self._study.title), runs, "", self._ask_consent)
        note = _("Withdrawn") if place.withdrawn else _("Finished") if place.finished else _("Begun")
        return Entry(retold(self._study.title), runs, note, partial(self._return_to, place))

    def _tell(self, name: str, title: str, paragraphs: list[str], buttons: dict[str, Action]) -> None:
        self._seat.show(reading(name, title, retold(self._study.title), list(filter(None, paragraphs)), buttons))

    def _ask_consent(self) -> None:
        counts = {"runs": len(self._design.steps(0)), "variants": len(self._design.variants)}
        text = [retold(self._study.about), *(_(paragraph).format(**counts) for paragraph in CONSENT)]
        agree = partial(self._seat.meanwhile, partial(fetch_ticket, self._seat.records, self._study.id), self._enrol)
        self._tell(
            "consent", _("Will you take part?"), text, {_("No, thank you"): self._seat.leave, _("I agree"): agree}
        )

    def _enrol(self, ticket: int) -> None:
        def done(answers: Answers) -> None:
            self._announce(self._keep(place, experience=answers.get("experience", "")), 0)

        place = self._keep(self._offer.consent(self._player_id, ticket))
        text = N_("How much have you driven this kind of machine?")
        question = Options(kind="choice", name="experience", text=text, options=EXPERIENCE)
        self._ask(N_("Before you begin"), [question], done)

    def _return_to(self, place: Participation) -> None:
        buttons: dict[str, Action] = {_("Back"): self._seat.leave}
        if place.withdrawn:
            self._tell("study", _("You have withdrawn"), [_("Nothing of yours is in this study.")], buttons)
            return
        buttons[_("Withdraw")] = partial(self._confirm_withdrawal, place)
        if self._offer.open and not place.finished:
            step = next_step(self._seat.records, self._design, place.id)
            buttons[_("Continue")] = partial(self._announce, place, step)
        text = _("If you withdraw, your runs and answers are taken out of the study.")
        self._tell("study", _("You have taken part") if place.finished else _("You have begun"), [text], buttons)

    def _confirm_withdrawal(self, place: Participation) -> None:
        def withdraw() -> None:
            self._return_to(self._keep(place, withdrawn=True, experience="", preference="", reason=""))

        buttons: dict[str, Action] = {_("Back"): partial(self._return_to, place), _("Yes, withdraw"): withdraw}
        self._tell("consent", _("Withdraw for good?"), [_("You cannot take part in this study again.")], buttons)

    def _announce(self, place: Participation, number: int) -> None:
        steps = self._design.steps(place.ticket)
        if number == len(steps):
            self._ask_preference(place)
            return
        step = steps[number]
        if not number:
            title, text = _("Warm-up"), _("Get used to the task and the controls. This run is not compared.")
        else:
            title = retold(blind_name(step.position))
            text = _("Run {number} of {runs}. Drive as well as you can.").format(number=number, runs=len(steps) - 1)
        request = replace(self._design.request(place.id, place.ticket, step), player=self._seat.player)
        drive = partial(self._seat.drive, request, partial(self._driven, place, number))
        hint = _("If something strikes you, mark the moment: the help shows the key. You can comment afterwards.")
        self._tell("study", title, [text, hint], {_("Stop for now"): self._seat.leave, _("Drive"): drive})

    def _driven(self, place: Participation, number: int, run_id: str | None) -> None:
        if not run_id:
            self._announce(place, number)
            return
        seat, study = self._seat, self._study
        surveys = [study.survey] if study.survey and number and number % study.runs_each == 0 else []
        last, asked = number == len(self._design.steps(0)) - 1, [survey.id for survey in surveys]
        if last and seat.in_headset() and AFTER_A_HEADSET not in asked:
            surveys.append(load_survey(AFTER_A_HEADSET))
        onward = partial(self._announce, place, number + 1)
        ask = partial(asking.ask, seat.show, seat.records, run_id, surveys, not seat.in_headset(), onward)
        asking.comment_on_moments(seat.show, seat.records, run_id, ask)

    def _ask_preference(self, place: Participation) -> None:
        meant = {blind_name(step.position): step.variant for step in self._design.steps(place.ticket)[1:]}
        meant[N_("No preference")] = NO_PREFERENCE

        def done(answers: Answers) -> None:
            preference = meant.get(str(answers.get("preference")), "")
            self._keep(place, preference=preference, reason=answers.get("reason", ""), finished=True)
            text = _("Please do not tell others what you noticed until they have driven too.")
            self._tell("study", _("Thank you"), [text], {_("Done"): self._seat.leave})

        which = Options(kind="choice", name="preference", text=N_("Which would you rather use?"), options=tuple(meant))
        self._ask(N_("One last thing"), [which, FreeText(kind="text", name="reason", text=N_("Why?"))], done)

    def _ask(self, title: str, asked: list[Options | FreeText], done: Callable[[Answers], object]) -> None:
        survey = Survey(format=1, title=title, purpose=self._study.title, questions=tuple(asked))
        questions(self._seat.show, survey, done)

    def _keep(self, place: Participation, **changes: object) -> Participation:
        self._seat.records.post(changed := place.model_copy(update=changes))
        return changed

from datetime import timedelta

import pytest
from pydantic import ValidationError

from cabtime_core.errors import InputError
from cabtime_telemetry.surveys import links
from cabtime_telemetry.surveys.answers import Response, quiz_results
from cabtime_telemetry.surveys.survey import FOLDER, Survey, load_survey, offered_surveys
from tests.support.school import enter_run

QUIZ = load_survey("forklift-theory")


def right_answers(count):
    return {question.name: question.right for question in QUIZ.marked[:count]}


@pytest.mark.parametrize("name", [path.stem for path in FOLDER.glob("*.toml")])
def test_a_built_in_survey_survives_being_sent_and_a_quiz_cannot_be_passed_by_position(name):
    survey = load_survey(name)
    assert Survey.model_validate_json(survey.model_dump_json()) == survey
    assert all(question.why for question in survey.marked)
    for place in range(4 * bool(survey.marked)):
        assert survey.mark({question.name: question.options[place] for question in survey.marked}).right <= 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('kind = "choice"\noptions = ["Up", "Down"]\nright = "up"', "line 8, questions.1..right.*Did you mean 'Up'"),
        ('kind = "scale"\n[[scores]]\nname = "s"\ntitle = "S"\nitems = ["aa"]', "there is no scale 'aa'"),
        ('kind = "scale"\n[scale]\nmark = ["a", "b"]', "Did you mean 'marks'"),
    ],
)
def test_a_faulty_survey_is_refused_with_its_place(tmp_path, text, message):
    (tmp_path / "s.toml").write_text(f'format = 1\ntitle = "T"\n[[questions]]\nname = "a"\ntext = "?"\n{text}')
    with pytest.raises(InputError, match=message):
        load_survey(str(tmp_path / "s.toml"))


def test_a_users_own_files_are_offered_and_a_broken_one_is_not(home):
    (home / "surveys").mkdir(parents=True)
    (home / "surveys" / "site-rules.toml").write_text((FOLDER / "train-theory.toml").read_text())
    (home / "surveys" / "broken.toml").write_text("title =")
    assert offered_surveys().keys() - {path.stem for path in FOLDER.glob("*")} == {"site-rules"}


def test_answering_again_replaces_and_a_bad_answer_changes_nothing(records):
    run_id, tlx = enter_run(records, "Ann"), load_survey("tlx")
    records.post(Response(survey=tlx, answers={"effort": 5, "frustration": 0}, run_id=run_id))
    records.post(Response(survey=tlx, answers={"effort": 100}, run_id=run_id))
    for bad in ({"effort": 7}, {"effort": "5"}, {"comfort": 5}):
        with pytest.raises((InputError, ValidationError)):
            records.post(Response(survey=tlx, answers=bad, run_id=run_id))
    assert records.run(run_id).answers == {"tlx": {"effort": 100}}


def test_a_quiz_is_marked_by_the_stores_own_copy_and_each_sitting_is_kept(records):
    ann = records.player_id("Ann")
    records.post(Response(survey=QUIZ.model_copy(update={"pass_mark": 0.1}), answers=right_answers(9), player_id=ann))
    records.post(Response(survey=QUIZ, answers=right_answers(10), player_id=ann))
    with records.session() as session:
        assert [result[2:] for result in quiz_results(session, ann)] == [(9, 12, False), (10, 12, True)]


def test_a_link_works_once_and_expires(records, monkeypatch):
    def token():
        return links.make_link(records, "http://school", QUIZ, player_id=records.player_id("Ann")).rpartition("/")[2]

    fresh = token()
    monkeypatch.setattr(links, "LIFETIME", timedelta(seconds=-1))
    stale = token()
    with pytest.raises(InputError), records.session() as session:
        links.answer_by_link(session, fresh, {"ramp": "Sideways"})
    with records.session() as session:
        used = [links.answer_by_link(session, one, right_answers(1)) for one in (stale, fresh, fresh)]
    assert used == [False, True, False]

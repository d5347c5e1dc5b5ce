"""Practice, exam, debrief and replay in the real window, on a level that takes a few seconds."""

import re

import pytest
from babel.messages.pofile import write_po

from cabtime.translating import template
from cabtime_telemetry.records import Records
from tests.support.command import as_json, cabtime

pytestmark = pytest.mark.slow

NAME = 'Zoë "Ñ" <script> 5 m'
BLIND_ADVICE = "Look over your shoulder before you move off backward."
LEVEL = """format = 1
kind = "forklift"
title = "Two gates"
briefing = "Drive 4 m."
machine = "study-20"
rubric = "yard"
time_limit_s = 600
goals = [{ kind = "gate", text = "First gate", at_m = [1, 0] }, { kind = "gate", text = "Last gate", at_m = [9, 0] }]
world = { size_m = [40, 20], start = { at_m = [0, 0] } }
"""


@pytest.fixture
def level(tmp_path):
    (path := tmp_path / "two-gates.toml").write_text(LEVEL)
    return path


def pass_a_gate_and_reverse_blind(window):
    window.get_ready()
    window.hold("w", until=lambda seen: seen["speed_m_s"] > 0.5)
    window.xdotool("keydown", "shift", "keydown", "w")
    window.until(lambda seen: seen["goal"] == 1)
    window.xdotool("keyup", "w", "keyup", "shift")
    window.hold("s", until=lambda seen: seen["speed_m_s"] < 0.05)
    window.press("r")
    window.hold("w", until=lambda seen: seen["score"] == 8 and seen["speed_m_s"] < -0.5)


def test_practice_has_a_showing_a_coach_a_retry_and_a_debrief(game, level, home):
    with game("play", level, "--player", NAME) as window:
        window.click("Show me")
        window.until(lambda seen: seen.get("speed_m_s", 0) > 0.5 and "Accelerator" in seen["texts"])
        window.press("Escape")
        window.click("Let me drive")
        window.start()
        pass_a_gate_and_reverse_blind(window)
        window.until(lambda seen: BLIND_ADVICE in seen["texts"])
        window.press("Escape")
        window.click("Retry from the last goal")
        window.panel("waiting")
        at_the_gate = window.until(lambda seen: seen.get("goal") == 1)
        assert at_the_gate["x"] == pytest.approx(1, abs=0.05) and at_the_gate["throttle"] > 0
        window.click("Start")
        window.until(lambda seen: seen["throttle"] == 0)
        window.press("t")
        window.hold("w", until=lambda seen: seen["panel"] == "results")
        assert f"Two gates  ·  {NAME}" in window.seen["texts"]
        window.click("Save report")
        window.click("Drive again")
        window.start()
        window.get_ready()
        window.hold("w", until=lambda seen: seen["panel"] == "results")

    clean, retried, given_up = Records().runs()
    assert (given_up.outcome, given_up.pauses, given_up.device) == ("abandoned", 1, "keyboard")
    assert [event.rule for event in given_up.events] == ["gate", "blind_reverse"]
    assert [event.rule for event in retried.events] == ["gate", "gate"]
    assert (retried.events[0], retried.seed) == (given_up.events[0], given_up.seed)
    assert "retried" in retried.caveats and "retried" not in clean.caveats and clean.seed != retried.seed
    assert as_json("verify", retried.run_id)["matches"]
    assert len(list(home.glob("reports/*.html"))) == 1


def test_an_exam_shows_its_sheet_first_has_no_aids_and_takes_a_fresh_seed(game, level):
    level.write_text("exam = true\n" + LEVEL)
    with game("play", level) as window:
        assert {"Each collision", "disqualifies"} <= set(window.panel("marking")["texts"])
        window.click("Continue")
        assert "Show me" not in window.panel("briefing")["widgets"]
        window.start()
        pass_a_gate_and_reverse_blind(window)
        assert not {BLIND_ADVICE, "Reversed without looking", "8", "+8"} & set(window.frames(3)["texts"])
        window.press("Escape")
        assert not {"Show me", "Retry from the last goal"} & window.panel("pause")["widgets"].keys()
        window.click("Restart")
        window.click("Continue")
        window.start()
        window.press("Escape")
        window.click("End the run")
        window.panel("results")
    second, first = Records().runs()
    assert first.seed != second.seed and "chosen_seed" not in first.caveats
    assert [event.rule for event in first.events] == ["gate", "blind_reverse"]


def test_a_replay_scrubs_slows_changes_view_and_jumps_to_a_fault(game, level, tmp_path):
    late_look = "time_s,parking_brake,direction,throttle,gaze_yaw_rad\n0,0,0,0,0\n6,0,-1,0.3,0\n7,,,,2.8\n"
    (inputs := tmp_path / "inputs.csv").write_text(late_look)
    fault = as_json("run", level, "--inputs", inputs, "--seconds", 20)["events"][0]["time_s"]
    with game("replay", "latest") as window:
        window.panel("replay")
        window.press("space")
        window.click("timeline", across=0.75)
        assert window.seen["replay_s"] == pytest.approx(15, abs=0.1) and not window.seen["playing"]
        window.press("Left", "v")
        assert (window.seen["replay_s"], window.seen["view"]) == (pytest.approx(13, abs=0.1), "chase")
        window.click("speed", across=0.05)
        window.click("Next fault")
        assert fault - 3 <= window.seen["replay_s"] < fault
        window.click("speed", across=0.95)
        window.until(lambda seen: seen["replay_s"] == 20 and not seen["playing"])
        window.xdotool("key", "Escape")
        assert window.process.wait() == 0


def test_every_word_of_a_lesson_can_be_translated(game, home):
    catalogue = template()
    for message in filter(lambda message: message.id, catalogue):
        forms = [f"«{form}»" for form in ([message.id] if isinstance(message.id, str) else message.id)]
        message.string = forms[0] if len(forms) == 1 else tuple(forms)
    catalogue.locale, catalogue.fuzzy = "eo", False
    (home / "translations").mkdir()
    with (home / "translations" / "eo.po").open("wb") as file:
        write_po(file, catalogue)
    with (home / "settings.toml").open("a") as file:
        file.write('language = "eo"\nunits = "imperial"\n')
    cabtime("run", "yard", "--seconds", 1, "--player", "Guest")

    shown = set()
    with game() as window:
        clicks = ["«My runs»", "«The yard»", "«Back»", "«Badges»", "«Back»", "«Back»", "«Settings»", "«Done»"]
        for label in [*clicks, "«Drive»", "«The yard»", "«Marking»", "«Back»", "«Start»"]:
            window.click(label)
            shown |= set(window.seen["texts"])
        shown |= set(window.until(lambda seen: seen.get("time_s"))["texts"])
        window.press("Escape")
        shown |= set(window.panel("pause")["texts"])
    english = {text for text in shown if "«" not in text and re.search("[A-Za-z]{3}", text)}
    errors = {text for text in english if text.startswith("There is no sound")}
    assert english - errors <= {"Cabtime", "Guest", "mph"}
    assert not any("km/h" in text for text in shown)

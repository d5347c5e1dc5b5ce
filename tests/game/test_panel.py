from cabtime_game.screens.parts import footer
from cabtime_game.ui.canvas import Canvas
from cabtime_game.ui.panel import Panel
from cabtime_game.ui.widgets import Button, Rect, TextField


def test_a_nudge_of_the_mouse_does_not_cut_into_typing_but_a_click_does():
    panel, pressed = Panel("test", 200, 200), []
    field = panel.add(TextField("Name", Rect(0, 0, 200), "", 40, lambda text: None))
    panel.add(Button("Go", Rect(0, 100, 200), lambda: pressed.append(field.text)))
    panel.type("J")
    panel.point(50, 110)
    panel.type("o")
    panel.click(50, 110)
    panel.type("e")
    assert pressed == [field.text] == ["Jo"]


def test_enter_after_the_last_answer_leads_to_send_and_not_to_skip():
    panel, pressed = Panel("form", 600, 300), []
    panel.add(TextField("Comment", Rect(0, 0, 200), "", 40, lambda text: None))
    footer(panel, {"Skip": lambda: pressed.append("skip"), "Send": lambda: pressed.append("send")}, focus=False)
    panel.command("accept")
    panel.command("accept")
    assert pressed == ["send"]


def test_arrow_keys_cross_between_columns():
    panel, visited = Panel("grid", 400, 200), []
    for number, label in enumerate("abcd"):
        panel.add(Button(label, Rect(number // 2 * 200, number % 2 * 100, 190), print))
    for command in ("right", "down", "left", "up"):
        panel.command(command)
        visited.append(panel.focus.label)
    assert visited == ["c", "d", "b", "a"]


def test_a_canvas_that_is_frozen_and_drawn_again_stays_in_its_place():
    canvas = Canvas(x=300, y=200)
    for _ in range(2):
        canvas.clear()
        canvas.box(0, 0, 50, 20, (1, 1, 1, 1))
        canvas.freeze()
        assert 299 < canvas.node.get_tight_bounds()[0].x < 301


def test_empty_text_takes_no_room():
    canvas = Panel("empty", 100, 100).canvas
    for _ in range(50):
        canvas.text("Some words", 0, 0).node.remove_node()
        empty = canvas.text("", 0, 0)
        assert (empty.width, empty.height) == (0, 0)

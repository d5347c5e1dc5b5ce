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


def test_empty_text_takes_no_room():
    canvas = Panel("empty", 100, 100).canvas
    for _ in range(50):
        canvas.text("Some words", 0, 0).node.remove_node()
        empty = canvas.text("", 0, 0)
        assert (empty.width, empty.height) == (0, 0)

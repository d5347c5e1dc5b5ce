import pytest

from cabtime_levels.catalogue import LIBRARY
from cabtime_levels.own import own_levels, own_or_other


@pytest.fixture
def ours():
    return LIBRARY.find("level", "controls").read_text("utf-8").replace("title =", 'title = "Ours" #', 1)


def test_a_schools_level_comes_before_the_built_in_one_of_its_name(tmp_path, ours):
    (tmp_path / "yard.toml").write_text(ours, "utf-8")
    level = own_or_other(tmp_path, "Yard")
    assert (level.title, level.changes) == ("Ours", ())
    assert own_or_other(tmp_path, "yard", "diesel-30").machine.id == "diesel-30"
    assert own_or_other(tmp_path, "chicane").title == "The chicane"


def test_a_level_is_known_by_its_id_and_a_second_of_that_id_is_named(tmp_path, ours):
    for name in ("depot", "depot2"):
        (tmp_path / f"{name}.toml").write_text('id = "north"\n' + ours, "utf-8")
    assert own_or_other(tmp_path, "north").title == "Ours"
    (problem,) = own_levels(tmp_path).left_out
    assert "depot2.toml" in str(problem) and "depot.toml is called 'north' too" in str(problem)

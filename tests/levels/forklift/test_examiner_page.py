"""The manual's tables of rules say what the code does."""

import re
from pathlib import Path

from cabtime_levels.catalogue import LIBRARY
from cabtime_levels.kinds import KINDS
from cabtime_levels.rubric import Rubric

PAGE = (Path(__file__).parents[3] / "docs" / "examiner.md").read_text(encoding="utf-8")


def test_every_rule_is_listed_with_its_thresholds():
    last_cells = dict(re.findall(r"^\| `(\w+)` \|.*\|([^|]*)\|$", PAGE, re.MULTILINE))
    for name, rule in KINDS["forklift"].rules.items():
        listed = re.findall(r"`(\w+)` ([\d.]+)", last_cells[name])
        assert {key: float(value) for key, value in listed} == rule.thresholds, name


def test_the_example_rubric_loads(tmp_path):
    (path := tmp_path / "school.toml").write_text(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1])
    assert LIBRARY.load(Rubric, "rubric", str(path)).rules["speeding"].thresholds["limit_kmh"] == 8

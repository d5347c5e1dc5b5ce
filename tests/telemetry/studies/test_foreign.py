import pytest
from pytest import approx

from cabtime_core.errors import InputError
from cabtime_telemetry.studies.foreign import compare_table

# Each of six players takes 1, 2 or 3 s longer with the slow valve.
ROWS = [(f"P{n}", valve, 40.5 + n + extra) for n in range(6) for valve, extra in (("Fast", 0), ("slow", 1 + n % 3))]


def saved(tmp_path, lines):
    (tmp_path / "runs.csv").write_text("\n".join(lines), encoding="utf-8-sig")
    return tmp_path / "runs.csv"


def test_a_spreadsheets_table_reads_with_its_own_headings(tmp_path):
    rows = [f"{n};{who};{valve};{time};ok".replace(".", ",") for n, (who, valve, time) in enumerate(ROWS)]
    rows[-1] = rows[-1].replace("slow", "Slow ")
    lines = ["Valve trial", "", "ID;Participant ID;Condition;Time (s);Note", *rows, "Mean;;;44;"]
    found = compare_table(saved(tmp_path, lines))
    (result,) = found.measures
    assert (result.name, found.players, found.verdict) == ("Time (s)", 6, "differs")
    assert result.differences[0].difference == approx(2)
    assert found.findings == ["Time (s): 2 higher with slow than with Fast (95% interval 1.06 to 2.94; 6 players)."]


@pytest.mark.parametrize("mark", ["", "N", "no", "0.0", "FALSE", "n/a"])
def test_only_the_runs_that_are_marked_as_excluded_are_left_out(tmp_path, mark):
    rows = [f"{who},{valve},{time},{mark}" for who, valve, time in ROWS]
    found = compare_table(saved(tmp_path, ["player,variant,time,excluded", *rows, "P1,slow,900,Y"]))
    assert found.measures[0].differences[0].difference == approx(2)
    assert found.notes == ["Runs marked as excluded, and left out: 1."]


def test_each_variants_mean_is_no_player(tmp_path):
    rows = [f"{who},{valve},{time}" for who, valve, time in [*ROWS, ("Mean", "Fast", 43), ("Mean", "slow", 45)]]
    assert compare_table(saved(tmp_path, ["player,variant,time", *rows])).players == 6


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["who,what,time", "a,b,1"], "no columns for the player and the variant"),
        (["player,variant,time", "a,x,1", "a,y,2", "b,x,1O"], "line 4, column time: '1O' is not a number"),
        (["player,variant,time,faults", "a,x,1 s,0", "a,y,2 s,0"], "'1 s' is not a number"),
        (["player,variant,energy", 'a,x,"12,000"', "a,y,950.5"], "line 2, column energy: '12,000' is ambiguous"),
        (["player;variant;energy", "a;x;12.000", "a;y;950,5"], "'12.000' is ambiguous"),
        (["player,variant,time", "a,x,1", "b,x,2"], "names 1 different variants"),
        (["player,variant,time", "a,x,1,5", "a,y,2"], "line 2: there are more cells than columns"),
        (["player,variant,time,", "a,x,1,5", "a,y,2,"], "line 2: there are more cells than columns"),
        (["player,variant,time", "a,x,1", ",y,2", "b,x,3", ",y,5"], "line 3: the player or the variant is missing"),
        (["player,variant,time,excluded", "a,x,1,ok", "a,y,2,ok"], "every run is excluded"),
        (["player,variant,time", "a,x,1e301", "a,y,2"], "line 2, column time: 1e.301 is over the limit"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, lines, message):
    with pytest.raises(InputError, match=message):
        compare_table(saved(tmp_path, lines))

import pytest

from cabtime_core.declaration import Control, Declaration
from cabtime_core.errors import InputError
from cabtime_levels.drivers import InputFile

DECLARATION = Declaration((Control("throttle", ""), Control("steer", "", -1)), (), ())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time_s,throtle\n0,1\n", "line 1: there is no control 'throtle'. Did you mean 'throttle'?"),
        ("time_s,steer\n0,0\n1,45\n", "line 3, column steer: 45 is out of range. Keep it from -1 to 1."),
        (
            "time_s,steer\n2,0\n1,0\n",
            "line 3, column time_s: does not rise: 1 comes after 2. Sort the rows by this column.",
        ),
    ],
)
def test_a_bad_table_of_inputs_is_refused_before_the_run(tmp_path, text, message):
    (path := tmp_path / "inputs.csv").write_text(text)
    with pytest.raises(InputError) as caught:
        InputFile(path, DECLARATION)
    assert str(caught.value) == f"{path}: {message}"

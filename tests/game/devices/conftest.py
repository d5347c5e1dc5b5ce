import pytest

from cabtime_game.devices import Bindings, Devices


@pytest.fixture
def devices():
    devices = Devices(Bindings())
    assert not devices.problem
    yield devices
    devices.close()

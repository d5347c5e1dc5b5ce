"""An OpenXR session: its life cycle and its frames."""

import ctypes
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import xr
from panda3d.core import Quat, TransformState, Vec3

from cabtime_game.headset.availability import HeadsetError
from cabtime_game.headset.graphics import Context
from cabtime_game.headset.runtime import NANOSECOND, Runtime

STEREO = xr.ViewConfigurationType.PRIMARY_STEREO
LOST = "The headset's runtime has gone away."
_OTHER_CARD = (
    "The headset is on another graphics card than Cabtime's window. In the system's graphics settings, "
    f"give the faster card to {sys.executable}."
)

_TRACKED = xr.SpaceLocationFlags.POSITION_VALID_BIT | xr.SpaceLocationFlags.ORIENTATION_VALID_BIT


class Frame(NamedTuple):
    """`time` is when it will be seen on the runtime's clock, and `clock` the same on `time.perf_counter`'s.

    `views` is empty when nothing need be drawn.
    """

    time: int
    clock: float
    views: Sequence[Any]


class Session:
    """`attended` is whether someone wears the headset and has this program in front of them."""

    def __init__(self, runtime: Runtime, context: Context) -> None:
        self._runtime = runtime
        binding = ctypes.cast(ctypes.pointer(context.binding), ctypes.c_void_p)
        wanted = xr.SessionCreateInfo(system_id=runtime.system, next=binding)
        try:
            self.handle = xr.create_session(runtime.instance, wanted)
        except xr.GraphicsDeviceInvalidError:
            raise HeadsetError(_OTHER_CARD) from None
        self.space = xr.create_reference_space(self.handle, xr.ReferenceSpaceCreateInfo(xr.ReferenceSpaceType.LOCAL))
        self._running = self._focused = False
        self._worn = True
        self.recentred = False

    @property
    def attended(self) -> bool:
        return self._focused and self._worn

    def begin_frame(self) -> Frame | None:
        """Waits for the runtime's next frame. None while the session is not running."""
        self._take_events()
        if not self._running:
            return None
        state = xr.wait_frame(self.handle)
        with suppress(xr.FrameDiscarded):
            xr.begin_frame(self.handle)
        moment, views = state.predicted_display_time, ()
        if state.should_render:
            found, located = xr.locate_views(self.handle, xr.ViewLocateInfo(STEREO, moment, self.space))
            views = located if found.view_state_flags & xr.ViewStateFlags.ORIENTATION_VALID_BIT else ()
        ahead = self._runtime.seconds_until(moment)
        ahead = state.predicted_display_period * NANOSECOND if ahead is None else ahead
        return Frame(moment, time.perf_counter() + ahead, views)

    def end_frame(self, frame: Frame, pictures: Sequence[Any]) -> None:
        layers = [ctypes.byref(xr.CompositionLayerProjection(space=self.space, views=pictures))] if pictures else []
        xr.end_frame(self.handle, xr.FrameEndInfo(frame.time, xr.EnvironmentBlendMode.OPAQUE, layers=layers))

    def locate(self, space: Any, frame: Frame) -> TransformState | None:
        location = xr.locate_space(space, self.space, frame.time)
        return transform(location.pose) if location.location_flags & _TRACKED == _TRACKED else None

    def _take_events(self) -> None:
        with suppress(xr.EventUnavailable):
            while True:
                event = xr.poll_event(self._runtime.instance)
                match event.type:
                    case xr.StructureType.EVENT_DATA_SESSION_STATE_CHANGED:
                        self._enter(xr.EventDataSessionStateChanged.from_buffer(event).state)
                    case xr.StructureType.EVENT_DATA_USER_PRESENCE_CHANGED_EXT:
                        self._worn = bool(xr.EventDataUserPresenceChangedEXT.from_buffer(event).is_user_present)
                    case xr.StructureType.EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING:
                        self.recentred = True
                    case xr.StructureType.EVENT_DATA_INSTANCE_LOSS_PENDING:
                        raise HeadsetError(LOST)

    def _enter(self, state: int) -> None:
        self._focused = state == xr.SessionState.FOCUSED
        if state == xr.SessionState.READY:
            xr.begin_session(self.handle, xr.SessionBeginInfo(STEREO))
            self._running = True
        elif state == xr.SessionState.STOPPING:
            xr.end_session(self.handle)
            self._running = False
        elif state in (xr.SessionState.EXITING, xr.SessionState.LOSS_PENDING):
            raise HeadsetError(LOST)


def transform(pose: Any) -> TransformState:
    """OpenXR has y up and looks along −z; Panda3D has z up and looks along y."""
    place, turn = pose.position, pose.orientation
    return TransformState.make_pos_quat_scale(
        Vec3(place.x, -place.z, place.y), Quat(turn.w, turn.x, -turn.z, turn.y), 1
    )

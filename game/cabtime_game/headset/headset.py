"""The game in a headset. Each frame: `begin_frame`, the game's own work, `compose`, drawing, `end_frame`."""

import math
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import xr
from direct.showbase.ShowBase import ShowBase
from panda3d.core import NodePath

from cabtime_core.sample import Sample
from cabtime_game.desktop import Desktop
from cabtime_game.headset.availability import HeadsetError
from cabtime_game.headset.boards import Boards
from cabtime_game.headset.comfort import Comfort, is_tumbling
from cabtime_game.headset.controllers import Controllers
from cabtime_game.headset.eyes import Eye
from cabtime_game.headset.gloves import Glove
from cabtime_game.headset.graphics import Context, has_current_context
from cabtime_game.headset.grips import grips
from cabtime_game.headset.handling import Handling
from cabtime_game.headset.mirror import Mirror
from cabtime_game.headset.rig import Rig
from cabtime_game.headset.runtime import Runtime
from cabtime_game.headset.session import LOST, STEREO, Frame, Session, transform
from cabtime_game.keyboard.scheme import Press
from cabtime_game.moment import Moment
from cabtime_game.scene import Scene
from cabtime_game.scene.quality import PRESETS, Quality
from cabtime_game.settings import HeadsetSettings
from cabtime_levels.level import Level

# The impact [N] that shakes the controllers as hard as they can, and for how long [s].
HARDEST_FELT, JOLT = 60e3, 0.12

MENU_TURN = 26.0  # degrees to the left, so that the menu does not hide the machine

HIGHEST_EXAM_SEAT = 0.1  # m: a cushion, and no way to see over the load

WINDOW_PATIENCE = 20.0  # s
IDLE_WAIT = 0.02  # s between frames while the runtime sets no pace


class Headset:
    """Any method may raise HeadsetError; all that is then left to do is `close`."""

    def __init__(self, desktop: Desktop, settings: HeadsetSettings, quality: Quality) -> None:
        self._desktop, base = desktop, desktop.base
        self.rig = Rig()
        self.frame: Frame | None = None
        _make_context_current(base)
        with ExitStack() as undo, _explained("The headset cannot be started"):
            runtime = undo.enter_context(Runtime())
            self._context = Context(runtime)
            self._session = Session(runtime, self._context)
            self.controllers = Controllers(runtime, self._session)
            self.eyes: list[Eye] = []
            for view in xr.enumerate_view_configuration_views(runtime.instance, runtime.system, STEREO):
                size = _picture_size(view, settings.render_scale)
                self.eyes.append(Eye(base, self._session, size, PRESETS[quality].multisamples, self.rig.room))
                undo.callback(self.eyes[-1].destroy)
            self._mirror = Mirror(base, self.eyes[0].texture, self.eyes[0].size)
            undo.callback(self._mirror.destroy)
            undo.callback(self.rig.seat.detach_node)
            self._undo = undo.pop_all()
        self.boards, self.comfort = Boards(self.rig.boards), Comfort(self.rig.veil)
        self._scene: Scene | None = None
        self._gloves: list[Glove] = []
        self._wardrobe = NodePath()
        self.handling: Handling | None = None
        self._pointing = self.controllers.right
        self._confined = False

    @property
    def attended(self) -> bool:
        return self._session.attended

    def begin_frame(self, settings: HeadsetSettings) -> list[str]:
        """Waits for the runtime, and reads head and hands. Returns the player's signals to the game."""
        confined, self._confined = self._confined, False
        with _explained(LOST):
            self.frame = self._session.begin_frame()
            if not self.frame:
                time.sleep(IDLE_WAIT)
                return []
            self.controllers.read(self.frame)
        if self._session.recentred:
            self._session.recentred = False
            self.rig.recentre()
        if self.frame.views:
            height = min(settings.seat_height_m, HIGHEST_EXAM_SEAT if confined else math.inf)
            self.rig.follow([transform(view.pose) for view in self.frame.views], height)
        left, right = self.controllers.hands
        self._pointing = next(
            (hand for hand in (right, left) if "trigger" in hand.struck or not self._pointing.aim), self._pointing
        )
        self.boards.show(self._desktop.panel, self._desktop.gauges)
        self.boards.point(self.rig.room, self._pointing.aim, "trigger" in self._pointing.struck)
        signals = ["back" if self._desktop.panel else "pause"] if "secondary" in left.struck else []
        if self.handling and self.handling.is_fist(left) and "primary" in left.struck:
            signals.append("mark_moment")
        return signals + (["view"] if "stick_click" in right.struck else [])

    def begin_run(self, level: Level, scene: Scene) -> None:
        self.handling = Handling(level.kind, grips(scene, level), self.controllers, self.rig.room)

    def confine(self) -> None:
        """For this frame, nothing is seen from beyond where a head can be while its owner is on the seat."""
        self._confined = True

    def steer(self, controls: dict[str, float], seconds: float, press: Press) -> None:
        if self.handling:
            with _explained(LOST):
                self.handling.update(controls, seconds, press)

    def feel(self, moment: Moment) -> None:
        if hardest := max((contact.force_n for contact in moment.impacts), default=0):
            with _explained(LOST):
                for hand in self.controllers.hands:
                    self.controllers.pulse(hand, math.sqrt(hardest / HARDEST_FELT), JOLT)

    def compose(
        self, scene: Scene, sample: Sample | None, view: str, settings: HeadsetSettings, seconds: float
    ) -> None:
        """Seats the player where the scene has its camera, or in the cab."""
        if scene is not self._scene:
            self._move_into(scene)
        camera, seat = self._desktop.base.camera, self.rig.seat
        if sample and view == "cab":
            scene.look(view, 0, 0, shake=False)
            tipped = camera.get_p(scene.root)
            scene.look(view, 0, 0, shake=not (settings.level_horizon or is_tumbling(sample)))
            # A window's cab view is tipped down toward the work. A head does that for itself.
            camera.set_p(camera, -tipped)
        seat.set_transform(camera.get_transform(scene.root))
        if not sample or view != "cab":
            seat.set_hpr(seat.get_h() + (0 if sample else MENU_TURN), 0, 0)
        strayed = self._confined and self.rig.has_left_the_seat
        self.comfort.update(sample, math.radians(seat.get_h()), settings.vignette, seconds, strayed)
        self.boards.show(self._desktop.panel, self._desktop.gauges)
        for glove, hand in zip(self._gloves, self.controllers.hands, strict=True):
            glove.show(hand.grip, "squeeze" in hand.down)
        views = self.frame.views if self.frame else ()
        for index, eye in enumerate(self.eyes):
            eye.aim(views[index] if views else None)
        self._mirror.update()

    def end_frame(self) -> None:
        frame, self.frame = self.frame, None
        if frame:
            with _explained(LOST):
                pictures = [eye.deliver(view, self._context) for eye, view in zip(self.eyes, frame.views, strict=False)]
                self._session.end_frame(frame, pictures)

    def close(self) -> None:
        if self.handling:
            self.handling.let_go()
        self._undo.close()

    def _move_into(self, scene: Scene) -> None:
        """The gloves are lit by the scene, and so are made anew for each."""
        self._scene = scene
        self.rig.seat.reparent_to(scene.root)
        self._wardrobe.detach_node()
        self._wardrobe = self.rig.room.attach_new_node("gloves")
        self._gloves = [Glove(scene.stage, self._wardrobe, hand.side) for hand in self.controllers.hands]


def _picture_size(view: xr.ViewConfigurationView, scale: float) -> tuple[int, int]:
    width = min(round(view.recommended_image_rect_width * scale), view.max_image_rect_width)
    height = min(round(view.recommended_image_rect_height * scale), view.max_image_rect_height)
    return width, height


def _make_context_current(base: ShowBase) -> None:
    """Drawing does it, but a new window is not drawn until the system has put it on the screen."""
    deadline = time.monotonic() + WINDOW_PATIENCE
    while True:
        base.graphics_engine.render_frame()
        if has_current_context():
            return
        if time.monotonic() > deadline:
            raise HeadsetError("The headset cannot be started while Cabtime's window is hidden. Bring it up.")


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except xr.XrException as error:
        raise HeadsetError(f"{what.rstrip('.')} ({type(error).__name__}).") from None

"""A trainee who knows nothing, and presses whatever keys the forklift's prompt names, a reaction time late."""

import re
from collections import deque

from cabtime_game.gaze import Gaze
from cabtime_game.hud.forklift.prompts import ForkliftPrompts
from cabtime_game.keyboard.forklift import ForkliftScheme
from cabtime_game.keyboard.keys import KeyMap, Keys
from tests.support.rigs import Rig

FRAME, REACTION, TAP = 0.02, 0.3, 0.2  # s
SWITCHES = {"parking_brake", "forward", "neutral", "reverse", "look_back", "seat_belt", "seated", "approve", "refuse"}


class Reader(Rig):
    """`choose` may replace the actions that a prompt names, where it leaves something to judgement."""

    def __init__(self, level, seed=0, choose=lambda reader, prompt, actions: actions):
        super().__init__(level, seed)
        self._choose, self._bindings = choose, KeyMap().model_dump()
        self._keys, self._gaze = Keys(KeyMap(), str), Gaze(("cab",))
        self._scheme, self._prompter = ForkliftScheme(self._keys, self.level), ForkliftPrompts(self.level)
        self._hands = {control.name: control.initial for control in self.declaration.driver_controls}
        self._unread = deque([""] * round(REACTION / FRAME))
        self.prompts = []

    def play(self, seconds):
        while self.sample.time_s < seconds and not self.referee.over:
            prompt = self._unread[0]
            actions = self._choose(self, prompt, re.findall(r"<(\w+)>", prompt))
            if actions and (actions[0] in SWITCHES or "Tap" in prompt):
                self._frames([], REACTION)
                if prompt == self._unread[-1]:
                    self._frames(actions[:1], TAP)
                    self._frames([], REACTION + TAP)
            else:
                self._frames(actions, FRAME)

    def _frames(self, actions, seconds):
        wanted = {self._bindings[action] for action in actions}
        for key in set(self._bindings.values()):
            self._keys.change(key, key in wanted)
        for _ in range(round(seconds / FRAME)):
            self._scheme.update(self._hands, self.sample, FRAME)
            self._gaze.update(self._keys, self.sample, FRAME)
            self._keys.end_frame()
            self.hold(FRAME, **self._hands | {"gaze_yaw_rad": self._gaze.yaw, "gaze_pitch_rad": self._gaze.pitch})
            self._unread.append(self._prompter(self.sample, self.referee.progress.met, "<{}>".format))
            self._unread.popleft()
            if not self.prompts or self.prompts[-1][1] != self._unread[-1]:
                self.prompts.append((self.sample.time_s, self._unread[-1]))

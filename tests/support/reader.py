"""A trainee who knows nothing, and presses whatever keys the forklift's prompt names, a reaction time late."""

import re
from collections import deque

from cabtime_game.hud.forklift.prompts import ForkliftPrompts
from tests.support.keyboardist import BINDINGS, FRAME, Keyboard

REACTION, TAP = 0.3, 0.2  # s
SWITCHES = {"parking_brake", "forward", "neutral", "reverse", "look_back", "seat_belt", "seated", "approve", "refuse"}


class Reader(Keyboard):
    """`choose` may replace the actions that a prompt names, where it leaves something to judgement."""

    def __init__(self, level, seed=0, choose=lambda reader, prompt, actions: actions):
        super().__init__(level, seed)
        self._choose, self._prompter = choose, ForkliftPrompts(self.level, lambda: self.scheme.note)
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
        for _ in range(round(seconds / FRAME)):
            self.frame({BINDINGS[action] for action in actions})
            self._unread.append(self._prompter(self.sample, self.referee.progress.met, "<{}>".format))
            self._unread.popleft()
            if not self.prompts or self.prompts[-1][1] != self._unread[-1]:
                self.prompts.append((self.sample.time_s, self._unread[-1]))

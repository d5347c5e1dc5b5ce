"""A train driver at the keyboard who knows nothing but what the screen says."""

import re

from cabtime.run import Run
from cabtime_game.hud.rail.prompts import RailPrompts
from cabtime_game.keyboard.keys import KeyMap, Keys
from cabtime_game.keyboard.rail import RailScheme
from cabtime_levels.catalogue import load_level

FRAME_MS, FRAMES_A_GLANCE = 100, 6


class Learner:
    """Keys are labelled as <w>, so that they can be found in a prompt."""

    def __init__(self, name, machine=None, settings=(), seed=0):
        self.run = Run(load_level(name, machine, settings), seed)
        self.keys = Keys(KeyMap(), "<{}>".format)
        self.scheme, self._prompts = RailScheme(self.keys, self.run.level), RailPrompts(self.run.level)
        self.controls = {each.name: each.initial for each in self.run.declaration.driver_controls}
        self.told = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.run.__exit__(*error)

    def __getitem__(self, name):
        return self.run.sample[name]

    @property
    def prompt(self):
        return self._prompts(self.run.sample, self.run.referee.progress.settled, self.keys.label)

    def press(self, *keys, frames=FRAMES_A_GLANCE):
        for key in keys:
            self.keys.change(key, True)
            self.keys.change(key, False)
        for _ in range(frames):
            self.scheme.update(self.controls, self.run.sample, FRAME_MS / 1000)
            self.keys.end_frame()
            self.run.set_controls(self.controls)
            self.run.advance(FRAME_MS)

    def obey(self, until, hesitation_s=0.0, heeds=lambda prompt: True):
        """Presses the first key that each prompt names, and nothing else. A new prompt takes a while to sink in."""
        while not (self.run.referee.over or until(self)):
            prompt = self.prompt
            if not self.told or prompt != self.told[-1][2]:
                self.told.append(
                    (self.run.sample.time_s, round(self["distance_m"]), prompt, round(self["speed_m_s"] * 3.6))
                )
            ready = self.run.sample.time_s - self.told[-1][0] >= hesitation_s and heeds(prompt)
            self.press(*re.findall(r"<(.+?)>", prompt)[:ready])

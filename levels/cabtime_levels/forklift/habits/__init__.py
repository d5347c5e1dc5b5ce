"""The forklift operator's habits: vices by their subject, and then the right ways of driving."""

from cabtime_levels.forklift.habits import accidents, loads, looking, right, travel

HABITS = [habit for subject in (looking, travel, loads, accidents, right) for habit in subject.GALLERY]

"""The data plate, enlarged beside the label of the load in front. It leaves the comparing to the driver."""

from cabtime_core.language import _, retold
from cabtime_core.stability import load_chart
from cabtime_core.units import MM
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.ui import theme
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.tasks.weights import load_centre, load_in_front


class LoadChart(Gauge):
    def __init__(self, level: ForkliftLevel) -> None:
        super().__init__(330, 150, (1, 0.56), backed=False)
        self._yard, self._panel = level.world, self.canvas.layer()
        panel, (*_higher, lowest) = self._panel, load_chart(level.machine).values()
        panel.box(0, 0, self.width, self.height, theme.GLASS, 12)
        self._name = panel.text("", 14, 22, 11.5, theme.MUTED, bold=True, fit=300)
        self._load = panel.text("", 14, 48, 20, bold=True, fit=300)
        panel.line([(14, 62), (316, 62)], 1, theme.LINE)
        panel.text(_("THE DATA PLATE ALLOWS"), 14, 82, 11.5, theme.MUTED, bold=True)
        for column, (centre, mass) in enumerate(lowest.items()):
            panel.text(f"{mass:,.0f} kg", 14 + 104 * column, 110, 20, theme.AMBER, bold=True)
            panel.text(_("at {centre}").format(centre=f"{centre / MM:.0f} mm"), 14 + 104 * column, 133, 15)

    def show(self, situation: Situation) -> None:
        sample = situation.sample
        load = None if sample["carried_mass_kg"] else load_in_front(self._yard, sample)
        self._panel.show(load is not None)
        if load:
            self._name.set(retold(load.name).upper())
            mass, centre = f"{load.mass_kg:,.0f} kg", f"{load_centre(load) / MM:.0f} mm"
            self._load.set(_("{mass}, load centre {centre}").format(mass=mass, centre=centre))

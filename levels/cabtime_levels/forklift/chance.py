"""What a forklift level leaves to its seed. `deal` turns it into plain keys of the level."""

from random import Random
from typing import Annotated, Any

from pydantic import Field

from cabtime_core.faults import ScheduledFault
from cabtime_core.fixtures import Words
from cabtime_core.ground import Height, Patch
from cabtime_core.language import N_
from cabtime_core.people import Pedestrian
from cabtime_core.placed import Placed
from cabtime_core.spec import Extent, Fault, Fraction, Name, NonNegative, Spec, require_known
from cabtime_core.yard import Prop, Yard

MOST = 20  # of anything in a list here

Table = dict[str, Any]
Count = Annotated[int, Field(strict=True, ge=0, le=MOST)]


class Bay(Placed):
    """Where an order may send a load. The keys are those of a `place` goal."""

    title: Words
    size_m: tuple[Extent, Extent] = (2.0, 2.0)
    elevation_m: Height | None = None

    def order(self, load: str) -> tuple[Table, Table]:
        """The two goals that bring a load here."""
        take = N_("Take the {load} to {bay}").format(load=load, bay=self.title)
        return (
            {"kind": "pick_up", "text": N_("Fetch the {load}").format(load=load), "load": load},
            {"kind": "place", "text": take, "load": load, **self.model_dump(exclude={"title"})},
        )


class Orders(Spec):
    """`count` of the `loads`, each to a bay of its own. They come before the level's own goals."""

    count: Annotated[Count, Field(ge=1)]
    loads: Annotated[tuple[Name, ...], Field(max_length=MOST)]
    bays: Annotated[tuple[Bay, ...], Field(max_length=MOST)]

    def require_sound(self, yard: Yard) -> None:
        key = "chance", "orders"
        if self.count > min(len(set(self.loads)), len(self.bays)):
            raise Fault("is more than there are loads or bays", "List more, or order fewer.", *key, "count")
        for index, name in enumerate(self.loads):
            require_known(name, (load.name for load in yard.loads), "load", *key, "loads", index)
        for index, bay in enumerate(self.bays):
            if any(abs(at) > side / 2 for at, side in zip(bay.at_m, yard.size_m, strict=True)):
                raise Fault("is outside the yard", "Move it, or enlarge world.size_m.", *key, "bays", index, "at_m")
            for name in self.loads:
                if min(bay.size_m) <= min(yard.load(name).size_m[:2]):
                    raise Fault(f"is too small for the load '{name}'", "Make it larger.", *key, "bays", index, "size_m")

    def goals(self, random: Random) -> list[Table]:
        loads, bays = random.sample(list(dict.fromkeys(self.loads)), self.count), random.sample(self.bays, self.count)
        return [goal for load, bay in zip(loads, bays, strict=True) for goal in bay.order(load)]


class Surprise(Spec):
    """With these `odds`, all that it lists is added to the level."""

    odds: Fraction = 0.5
    rain_at_s: NonNegative | None = None
    faults: Annotated[tuple[ScheduledFault, ...], Field(max_length=MOST)] = ()
    patches: Annotated[tuple[Patch, ...], Field(max_length=MOST)] = ()
    props: Annotated[tuple[Prop, ...], Field(max_length=MOST)] = ()
    pedestrians: Annotated[tuple[Pedestrian, ...], Field(max_length=MOST)] = ()

    def spring(self, level: Table) -> None:
        added = self.model_dump(mode="json")
        level["faults"] += added["faults"]
        for key in ("patches", "props", "pedestrians"):
            level["world"][key] += added[key]
        if self.rain_at_s is not None:
            level["rain_at_s"] = self.rain_at_s


class Chance(Spec):
    """From the first to the second of `defects` inspected items are defective.

    Each pedestrian sets off up to `hesitation_s` late.
    """

    defects: tuple[Count, Count] = (0, 0)
    hesitation_s: NonNegative = 0.0
    orders: Orders | None = None
    surprises: Annotated[tuple[Surprise, ...], Field(max_length=MOST)] = ()

    def require_sound(self, yard: Yard, faults: list[str], defects: int) -> None:
        """Refuses what some seed could not deal, given the level's faults and how many defects it can have."""
        if not self.defects[0] <= self.defects[1] <= defects:
            remedy = (
                f"Give the least and then the most, and no more than the {defects} that the inspect goals can find."
            )
            raise Fault("cannot be dealt", remedy, "chance", "defects")
        if self.orders:
            self.orders.require_sound(yard)
        people = [person.name for person in yard.pedestrians]
        for index, surprise in enumerate(self.surprises):
            for number, fault in enumerate(surprise.faults):
                require_known(fault.name, faults, "fault", "chance", "surprises", index, "faults", number, "name")
            for number, person in enumerate(surprise.pedestrians):
                if person.name in people:
                    key = "chance", "surprises", index, "pedestrians", number, "name"
                    raise Fault(f"two pedestrians are called '{person.name}'", "Rename one.", *key)
                people.append(person.name)

    def settle(self, level: Table, possible_defects: list[str], random: Random) -> None:
        defects = random.sample(possible_defects, random.randint(*self.defects))
        level["faults"] += [{"name": name} for name in defects]
        if self.orders:
            level["goals"] = self.orders.goals(random) + level["goals"]
        for surprise in self.surprises:
            if random.random() < surprise.odds:
                surprise.spring(level)
        for person in level["world"]["pedestrians"]:
            person["delay_s"] = round(person["delay_s"] + random.uniform(0, self.hesitation_s), 2)

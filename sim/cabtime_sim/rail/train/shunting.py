"""Coupling, uncoupling and parting: which vehicles make up the driver's train."""

from cabtime_sim.compiled import subroutine
from cabtime_sim.rail.train.couplers import can_couple, find_neighbour, tear
from cabtime_sim.rail.train.model import TrainModel
from cabtime_sim.rail.train.vehicles import NOBODY, STANDING


@subroutine
def shunt(model: TrainModel) -> None:
    cab, state, vehicles = model.cab[0], model.state[0], model.vehicles
    if cab.uncouple and not state.uncoupling and abs(vehicles[0].speed) < STANDING:
        _uncouple(model, int(cab.uncouple_behind))
    state.uncoupling, state.parted = cab.uncouple > 0, 0
    for at in range(len(vehicles)):
        joint = model.joints[at]
        if joint.coupled and (vehicles[at].clear or vehicles[joint.other].clear):
            tear(joint, vehicles[joint.other])
        if joint.coupled:
            continue
        if joint.broken and not model.pipes[at].open_rear:
            model.pipes[at].open_rear = model.pipes[joint.other].open_front = 1
        find_neighbour(joint, vehicles[at], vehicles)
        wanted = cab.couple and not cab.uncouple and joint.other != NOBODY
        if wanted and can_couple(joint, vehicles[at], vehicles[joint.other]):
            joint.coupled, joint.broken, joint.loose = 1, 0, max(joint.stretch - joint.play, 0.0)
            model.pipes[at].open_rear = model.pipes[joint.other].open_front = 0
            vehicles[joint.other].ahead = at
        state.parted |= joint.broken
    _count_train(model)


@subroutine
def _uncouple(model: TrainModel, behind: int) -> None:
    """The shunter shuts the cock on the driver's side only, so that the others' brakes go on, and secures them."""
    at = 0 if behind else model.vehicles[0].ahead
    for _ in range(behind - 1):
        at = model.joints[at].other if at != NOBODY and model.joints[at].coupled else NOBODY
    if at == NOBODY or not model.joints[at].coupled:
        return
    joint = model.joints[at]
    joint.coupled, model.vehicles[joint.other].ahead = 0, NOBODY
    if behind:
        model.pipes[joint.other].open_front = 1
    else:
        model.pipes[at].open_rear = 1
    for each in range(len(model.vehicles)):
        # Those that stay with the driver are let off again as they are counted.
        model.brakes[each].hand_brake |= model.vehicles[each].attached


@subroutine
def _count_train(model: TrainModel) -> None:
    state, vehicles, at = model.state[0], model.vehicles, 0
    for each in range(len(vehicles)):
        vehicles[each].attached = 0
    while vehicles[at].ahead != NOBODY:
        at = vehicles[at].ahead
    state.head, state.count, state.needs_pipe = at, 0, 0
    while at != NOBODY:
        brake, joint = model.brakes[at], model.joints[at]
        vehicles[at].attached, brake.hand_brake = 1, 0
        state.tail, state.count = at, state.count + 1
        state.needs_pipe |= brake.air and not brake.wired
        at = joint.other if joint.coupled else NOBODY
    if not state.parted:
        # The shunter shuts the cocks at both ends of what has been coupled.
        model.pipes[state.head].open_front = model.pipes[state.tail].open_rear = 0

"""Why a train will not move, and how to recover. An exam says this too."""

from cabtime_core.language import N_, _
from cabtime_core.rail.brakes import BAR
from cabtime_core.rail.conditions import POWER_CUTS
from cabtime_core.rail.rule_book import AUTHORITIES, PROTECTIONS
from cabtime_core.sample import Sample
from cabtime_levels.rail.outlook import is_standing

RELEASED = 0.3 * BAR  # in a cylinder
SLIPPING = 0.5  # m/s
SOUNDING, VIGILANCE_SOUNDING = 1, 2  # of the channels `signal_warning` and `vigilance`

_TRIPS = {
    "vigilance": N_("The vigilance went unanswered, and put the brakes on."),
    "signal_warning": N_("The signal warning went unanswered, and put the brakes on."),
    "train_stop": N_("You passed a signal at stop, and the train stop put the brakes on."),
    "overspeed_emergency": N_("You were far over the limit, and the supervision put the brakes on."),
}
_ANSWERS = {
    "calling": N_("Calling the signaller…"),
    "wait": N_("Signaller: “Wait at the signal until it clears.”"),
    "granted": N_("Signaller: “You may pass this signal at stop. Keep to {limit} as far as the next.”"),
    "set_back": N_("Signaller: “You may set back by up to {back}. Keep to {limit}.”"),
    "refused": N_("Signaller: “Do not set back: there is a train behind you.”"),
}


def overruled(sample: Sample) -> str:
    """What has taken the train out of the driver's hands."""
    system = PROTECTIONS[round(sample["protection"])]
    if system == "overspeed_service":
        return _("Over the limit: the supervision is braking until you are under it.")
    if system in _TRIPS:
        if not is_standing(sample):
            remedy = _("Wait until the train stands.")
        else:
            remedy = _("Shut off power with {centre}.") if sample["power"] else _("Reset it with {acknowledge}.")
        return f"{_(_TRIPS[system])} {remedy}"
    if sample["parted"]:
        return _("A coupler has broken. The brake pipe is open, so the brakes have gone on.")
    if sample["emergency_brake"]:
        if is_standing(sample):
            return _("The emergency brake is on. Release it with {emergency_brake}.")
        return _("The emergency brake is on. It holds until the train stands.")
    if POWER_CUTS[round(sample["power_cut"])] == "emergency":
        return _("The brake pipe has lost its air. The brakes hold until the train stands.")
    return ""


def signallers_answer(sample: Sample) -> str:
    return _(_ANSWERS.get(AUTHORITIES[round(sample["authority"])], ""))


def held_back(sample: Sample, way: int, trying: bool) -> str:
    """For a train that stands, or that is given power in vain. `way` is where it should go.

    It is `trying` while its motors have not had time to answer the handle.
    """
    cut, standing = POWER_CUTS[round(sample["power_cut"])], is_standing(sample)
    if not (standing or sample["power"]):
        return _("The parking brake is on. Release it with {hand_brake}.") if sample["parking_brake"] else ""
    if sample["doors_open"]:
        return _("The doors are open. Shut them with {doors}.") if sample["doors"] else _("The doors are shutting.")
    if sample["brake_cut_off"]:
        return _("The brake valve is cut off. Open it with {brake_cut_off}.")
    if not sample["direction"]:
        if way < 0:
            return _("In neutral. Select reverse with {reverse}.")
        return _("In neutral. Select forward with {forward}.")
    if sample["brake"]:
        if sample["power"]:
            return _("The train brake is on, and cuts the power.")
        return _("The train brake is on. Hold {accelerate} to release it and take power.")
    if cut == "low_pipe":
        return _("The brake pipe is too low for power. Wait while it charges.")
    if sample["dynamic_brake"]:
        return _("The dynamic brake cuts the power. Take it off with {dynamic_off}.")
    if sample["parking_brake"]:
        return _("The parking brake is on. Release it with {hand_brake}.")
    if sample["independent_brake"]:
        return _("The locomotive brake is on. Release it with {independent_off}.")
    if not standing or (trying and sample["power"]):
        return ""
    return _stuck(sample) if sample["power"] else _("Take power with {accelerate}.")


def _stuck(sample: Sample) -> str:
    if sample["wheel_slip_m_s"] > SLIPPING:
        return _("The wheels spin. Ease the power with {brake}, and lay sand with {sand}.")
    if sample["highest_cylinder_pa"] > RELEASED:
        return _("The brakes are still on along the train. They let go as the pipe charges.")
    if sample["power"] < 1:
        return _("It needs more power to start. Add a notch with {accelerate}.")
    return _("Full power does not move it: the train is too heavy here, or something is in its way.")

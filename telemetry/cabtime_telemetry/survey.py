from cabtime_telemetry.surveys.survey import AFTER_A_HEADSET, AFTER_A_RUN, Scale, Survey, load_survey

__all__ = ["AFTER_A_HEADSET", "AFTER_A_RUN", "Scale", "Survey", "load_survey"]

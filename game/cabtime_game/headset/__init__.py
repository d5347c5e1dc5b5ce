"""The headset, through OpenXR. Only `availability` may be imported before `load_openxr` has succeeded."""

"""The headset, through OpenXR. Only `availability` and `legend` may be imported before `load_openxr` has succeeded."""

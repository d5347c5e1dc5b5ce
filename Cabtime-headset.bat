@echo off
rem Double-click this on Windows to play in an OpenXR headset.
"%~dp0Cabtime.bat" --vr

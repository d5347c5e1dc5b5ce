@echo off
rem Double-click this on Windows. Any arguments go to the cabtime command.
rem It makes a conda-forge environment, once; scripts\launch.py does the rest. Cabtime.command is its twin for macOS.
rem Paths stand only in quotes and outside brackets, so that any folder's name will do.
setlocal EnableExtensions DisableDelayedExpansion

set "MICROMAMBA=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-win-64"
set "SUM=a6d804394b2418991c4e29562853eaace2f2ce9d9da661a98e74e02e8dbb44b0"
set "program=%LOCALAPPDATA%\cabtime-program"
if defined CABTIME_PROGRAM set "program=%CABTIME_PROGRAM%"
set "environment=%program%\conda-env"
set "wanted=%~dp0requirements\conda.txt"

set "problem=Extract the whole ZIP first, and leave this file in Cabtime's folder. To start it from elsewhere, make a shortcut."
if not exist "%wanted%" goto fail
fc /b "%wanted%" "%environment%\conda.txt" >nul 2>&1
if %errorlevel% equ 0 if exist "%environment%\python.exe" goto start

echo Setting Cabtime up in "%program%". This takes a few minutes, once. 1>&2
set "problem=Name another folder in the variable CABTIME_PROGRAM."
if not exist "%program%" mkdir "%program%"
if not exist "%program%" goto fail
set "conda="
for %%p in (conda.exe mamba.exe micromamba.exe) do if not "%%~$PATH:p"=="" set "conda=%%~$PATH:p"
if defined conda goto create

set "conda=%program%\micromamba.exe"
set "problem=micromamba could not be fetched. Check the network, and start again."
curl --fail --location --progress-bar --output "%conda%" "%MICROMAMBA%"
if %errorlevel% neq 0 goto fail
set "problem=The micromamba that arrived has the wrong checksum, and was not run. Start again, or try another network."
certutil -hashfile "%conda%" SHA256 >"%program%\checksum.txt"
"%SystemRoot%\System32\find.exe" "%SUM%" <"%program%\checksum.txt" >nul
if %errorlevel% neq 0 goto fail

:create
if exist "%environment%" rmdir /s /q "%environment%"
if not defined MAMBA_ROOT_PREFIX set "MAMBA_ROOT_PREFIX=%program%"
set "problem=The environment could not be made. Check the network and the free space, and start again. See also docs\install.md."
"%conda%" create --yes --prefix "%environment%" --override-channels --channel conda-forge --file "%wanted%" 1>&2
if %errorlevel% neq 0 goto fail
copy /b /y "%wanted%" "%environment%\conda.txt" >nul

:start
"%environment%\python.exe" -I "%~dp0scripts\launch.py" %*
set "status=%errorlevel%"
if %status% neq 0 pause
exit /b %status%

:fail
echo %problem% 1>&2
pause
exit /b 1

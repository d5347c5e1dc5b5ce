from cabtime_game.settings import Settings, SettingsFile


def test_a_change_is_there_at_the_next_start(home):
    home.mkdir()
    SettingsFile().change("headset.seat_height_m", 0.1)
    SettingsFile().change("volumes.master", 0.3)
    values = SettingsFile().values
    assert (values.headset.seat_height_m, values.volumes.master, values.quality) == (0.1, 0.3, "auto")


def test_a_damaged_file_is_named_and_survives_a_change_of_settings(home):
    home.mkdir()
    (home / "settings.toml").write_text(damaged := 'quality = "high\n')
    settings = SettingsFile()
    assert settings.values == Settings()
    assert settings.problem.startswith(f"{home / 'settings.toml'}: line 1")
    settings.change("cab_shake", False)
    assert [path.read_text() for path in home.glob("settings.damaged-*.toml")] == [damaged]
    assert SettingsFile().values.cab_shake is False


def test_a_newer_file_is_never_written(home):
    home.mkdir()
    (home / "settings.toml").write_text(newer := "format = 2\nsmell = true\n")
    settings = SettingsFile()
    settings.change("cab_shake", False)
    assert "format 2 is newer" in settings.problem and "not saved" in settings.unsaved
    assert settings.values.cab_shake is False
    assert [path.read_text() for path in home.iterdir()] == [newer]


def test_two_games_keep_each_others_changes(home):
    home.mkdir()
    one, other = SettingsFile(), SettingsFile()
    one.change("ghost", False)
    other.change("volumes.master", 0.3)
    assert (SettingsFile().values.ghost, SettingsFile().values.volumes.master) == (False, 0.3)


def test_a_change_that_cannot_be_saved_says_so_and_holds_for_now():
    settings = SettingsFile()  # There is no folder for it.
    settings.change("ghost", False)
    assert settings.values.ghost is False and "the change cannot be saved" in settings.unsaved


def test_a_key_that_a_player_has_given_to_one_action_does_not_lean_or_look_down_too(home):
    home.mkdir()
    (home / "settings.toml").write_text('format = 1\n[keys]\nhorn = "["\nlower = "page_down"\nlift = "3"\n')
    SettingsFile().change("ghost", False)
    settings = SettingsFile()
    keys = settings.values.keys
    assert not settings.problem and (keys.horn, keys.lower, keys.lift) == ("[", "page_down", "3")
    assert (keys.look_down, keys.lean_left, keys.lean_right) == ("4", "5", "]")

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

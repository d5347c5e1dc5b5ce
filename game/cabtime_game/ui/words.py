"""Numbers as the player reads them."""


def clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def plain(number: float) -> str:
    return f"{number:g}".replace("-", "−")


def signed(points: float) -> str:
    return f"+{points:g}" if points > 0 else plain(points)

"""In which order a player meets the variants: the rows of a Williams square (Williams, 1949).

Over its rows, each variant comes in each position equally often, and straight after each other one equally often.
"""


def balanced_orders(count: int) -> list[list[int]]:
    """`count` rows for an even number of variants, and twice as many for an odd one."""
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(count)]  # 0, 1, −1, 2, −2…
    rows = [[(variant + shift) % count for variant in first] for shift in range(count)]
    return rows + [row[::-1] for row in rows] if count % 2 else rows

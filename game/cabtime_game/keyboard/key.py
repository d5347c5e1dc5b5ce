"""A key is named by its place on a US keyboard, so a layout holds on any other and with Shift down."""

from typing import Annotated

from pydantic import Field

Key = Annotated[str, Field(pattern=r"^[!-@\[-~]+$", max_length=20)]

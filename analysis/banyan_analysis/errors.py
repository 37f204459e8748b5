"""The one error that users are meant to see."""


class InputError(ValueError):
    """Bad input: the file and place, the cause, then the remedy."""

    def __init__(self, place: object, cause: str, remedy: str) -> None:
        super().__init__(f"{place}: {cause}\n  {remedy}")

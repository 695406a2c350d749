def counted(number: int, noun: str) -> str:
    """Such as "1 page" or "1,200 pages", for messages that are always in English."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def megabytes(size: int) -> str:
    return f"{size / 2**20:,.1f} MB"

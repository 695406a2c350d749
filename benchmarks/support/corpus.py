"""A small invented web about an invented ferry line."""

TOPIC = "What does a Norvik ferry crossing cost? How reliable are the Norvik electric ferries?"

FILLER = (
    "The harbour office opens early on weekdays, and visitors can leave their luggage there. "
    "A footpath follows the shore past the old boathouses and ends at the lighthouse."
)
FACTS = {
    "fares": (
        "Norvik ferry fares",
        "A Norvik ferry crossing will cost 14 euros for an adult from the first of March. "
        "A Norvik ferry crossing with a car will cost 39 euros, the driver included.",
    ),
    "passes": (
        "Season passes on the Norvik ferry",
        "With a season pass, the cost of each Norvik ferry crossing falls to about 6 euros. "
        "Commuters say that the cost of a Norvik ferry crossing is still below the bridge toll.",
    ),
    "punctuality": (
        "How reliable the Norvik electric ferries are",
        "The Norvik electric ferries were reliable in their first year, making 97% of sailings. "
        "Inspectors called the Norvik electric ferries more reliable than the diesel boats.",
    ),
    "winter": (
        "Norvik electric ferries in winter",
        "The Norvik electric ferries proved less reliable in January, when 31 sailings were lost. "
        "Ice on the charging arm is what makes the Norvik electric ferries less reliable in frost.",
    ),
    "batteries": (
        "Battery supplier named",
        "Each vessel carries a battery of 4.2 megawatt hours, built by Halden Cells in Oslo. "
        "Halden Cells guarantees the battery capacity of each vessel for twelve years of service.",
    ),
    "gardening": (
        "Growing rhubarb",
        "Rhubarb grows best in cool ground that has been dug over with plenty of compost. "
        "Forcing the crowns under a bucket gives sweeter stalks early in the spring.",
    ),
}


def document(id, title, text, published="2026-03-02"):
    return {"id": id, "title": title, "published": published, "text": f"{text}\n\n{FILLER}"}


def documents():
    return [document(id, title, text) for id, (title, text) in FACTS.items()]


def write_documents(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for one in documents():
        (folder / f"{one['id']}.md").write_text(f"# {one['title']}\n\n{one['text']}\n")
    return folder

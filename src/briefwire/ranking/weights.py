"""Every weight of ranking. One set serves all kinds of text; `benchmarks.ranking` measures it."""

# A question's terms, against 1 for an ordinary word.
NAME = 1.5
SYNONYM = 0.6
SLIGHT = 0.3

# Passages, by BM25.
SATURATION = 1.2
PASSAGE_LENGTH = 0.5
IN_A_HEADING = 2
"""How many mentions a term counts for in the headings and the title above a passage."""
PASSAGE_PAIR = 0.6
"""What two terms add for standing next to each other, as they do in the question."""
BY_PLACE = 0.02
"""Orders passages that match nothing: pages put their point first."""
PAGE_POWER = 2
"""A passage's score is multiplied by its page's relevance, raised to this."""
LEAST_RELEVANCE = 0.1
"""Words say nothing of a page in another language, so none counts for nothing."""
OWN_WORDS = 3
"""The topic as a whole gets this many times less room than each of its sub-questions."""

# Sentences, for quoting without a model.
PAIR = 0.6
PREVIOUS = 0.45
HEADING = 0.3
PASSAGE = 0.5
PER_FIGURE = 0.4
"""A sentence with figures of its own states a result."""
MOST_FIGURES = 2
SECOND_HAND = 0.5
"""One that cites other work reports hearsay."""
USUAL_TOKENS = 40
LENGTH = 0.4
LABEL = 1.0
"""What a table's row gains if the question holds its whole label."""

# Quotes from different pages, against one another.
QUOTED_PAGE_POWER = 3
CREDIBILITY = {"high": 1.0, "medium": 0.9, "low": 0.7}
ENGAGEMENT = 0.1
COPY = 0.5
SAME_PAGE = 0.97
"""Each further quote from one page counts for a little less, so that other voices are heard."""

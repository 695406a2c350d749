from briefwire.schemas.page import Page
from briefwire.schemas.request import ResearchRequest
from briefwire.services.planner.topic_split import split_plan
from briefwire.services.synthesizer.extractive import ranked_extraction


def test_a_table_row_is_quoted_whole_or_not_at_all():
    row = "Route: North. It runs all year. | Fare: The ferry fare is 14 euros. | Dogs: Free."
    page = Page(text=f"{row}\nRhubarb grows well in the cool ground by the harbour.")
    plan = split_plan(ResearchRequest(topic="ferry fare"))

    findings = ranked_extraction(page, plan, "ferry fare").findings

    assert [page.text[finding.start : finding.end] for finding in findings] == [row]

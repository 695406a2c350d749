from briefwire.schemas.page import Page
from tests.support.research import findings_in


def test_a_table_row_is_quoted_whole_or_not_at_all():
    row = "Route: North. It runs all year. | Fare: The ferry fare is 14 euros. | Dogs: Free."
    page = Page(text=f"{row}\nRhubarb grows well in the cool ground by the harbour.")

    findings = findings_in(page, "ferry fare")

    assert [page.text[finding.start : finding.end] for finding in findings] == [row]

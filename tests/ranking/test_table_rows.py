from briefwire.schemas.page import Page
from tests.support.research import findings_in
from tests.support.writing import markdown


def test_a_table_row_is_quoted_whole_or_not_at_all():
    row = "Route: North. It runs all year. | Fare: The ferry fare is 14 euros. | Dogs: Free."
    page = Page(text=f"{row}\nRhubarb grows well in the cool ground by the harbour.")

    findings = findings_in(page, "ferry fare")

    assert [page.text[finding.start : finding.end] for finding in findings] == [row]


def test_the_whole_comes_before_its_parts_and_the_year_that_is_asked_before_another():
    def table(heading, year, sales):
        return f"## {heading}\n\n| | {year} |\n|---|---|\n| Sales | {sales} |\n| Staff | 3 |\n\n"

    tables = [table("Marine", 2022, 40), table("Group", 2022, 90), table("Past", 2021, 70)]
    page = markdown("".join(tables))

    findings = findings_in(page, "What were sales in 2022?")

    assert [page.text[one.end - 2 : one.end] for one in findings[:2]] == ["90", "40"]

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickalign.errors import UserError
from clickalign.formats.labelled import LabelledSlot, read_labelled
from clickalign.formats.sheets import ENDINGS, marked, sheet_bytes, unmarked

RISKY = ["=1+1", "+49 30", "-5", "@sum(a1)", "007", "1/2", "1e5", "mar 3", "TRUE", "'tis", 'say "hi"; a,b']
texts = st.text("ab []()\\=é", max_size=6)
names = texts.filter(lambda text: text and text == text.strip())


@given(texts, names, texts, st.none() | names)
def test_marks_give_back_any_query_and_value(before, words, after, value):
    slots = [{"slot": "brand", "start": len(before), "end": len(before + words), "value": value}]
    query = before + words + after
    assert unmarked(marked(query, slots)) == {"query": query, "slots": slots}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_sheet_is_a_labelled_set_as_it_is(write, ending):
    rows = [("red [nike](brand=Nike (US))", "price, color", 3), *[(text, "", 1) for text in RISKY]]
    first, *rest = read_labelled([write(f"labels{ending}", sheet_bytes(rows, ending))])
    assert (first.query, first.slots) == ("red nike", (LabelledSlot("brand", 4, 8, "Nike (US)"),))
    assert (first.explicit, first.implicit) == ({"brand"}, {"price", "color"})
    assert [each.query for each in rest] == RISKY


def test_no_cell_of_a_csv_file_is_a_formula_a_number_or_a_date():
    content = sheet_bytes([(text, "", 1) for text in [*RISKY, "fifa 12"]], ".csv").decode("utf-8-sig")
    cells = [row[0] for row in csv.reader(content.splitlines())][1:]
    assert cells == [f"'{text}" for text in RISKY[:-1]] + [RISKY[-1], "fifa 12"]


def test_a_sheet_is_read_as_a_german_spreadsheet_saves_it(write):
    path = write("a.csv", "Labelled Query;Asks for;note\r\n[ grüne ](color) schuhe;;sure\r\n;;\r\n")
    (query,) = read_labelled([path])
    assert [query.query[slot.start : slot.end] for slot in query.slots] == ["grüne"]


@pytest.mark.parametrize("cell", ["[red(color) shoes", "red](color)", "[red] shoes", "[red]()"])
def test_a_broken_mark_is_named_by_its_line(write, cell):
    with pytest.raises(UserError, match=r"line 3: the bracket at .* Write \[words\]\(slot\)"):
        read_labelled([write("a.csv", f"labelled query,asks for\nshoes,\n{cell},\n")])

import pytest
from banyan_analysis import InputError, snapshots

PLAIN = """date,calculated positions,draws,draws per billion,ratio,above 100,orphan records
2024-03-01,5000000000,1200,240,4166666.7,900,0
2024-03-14,10000000000,3400,440,2941176.5,,0
"""
SAVED = {
    "plain": PLAIN,
    "windows": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "title and sum": "Our log,,\n,,\n" + PLAIN + ",,\nTotal,15000000000,4600\n",
    "german": "Date;Calculated Positions;Draws\n01.03.2024;5.000.000.000;1.200\n"
    "14.03.2024;10.000.000.000;3.400\n",
    "american": 'DATE,Positions,DRAWS\n3/1/2024,"5,000,000,000","1,200"\n'
    '3/14/2024,"10,000,000,000","3,400"\n',
    "british, newest first": "draws\tdate\tcalculated_positions\n3400\t14/03/2024\t1.00E+10\n"
    "1200\t01/03/2024\t5.00E+09\n",
    "french": "sep=;\ndate;positions;draws\n1 Mar 2024;5,0E+09;1\u202f200\n14 Mar 2024;10B;3 400\n",
    "units": "Date,Calculated positions (billions),Draws\n45365,10,3400.0\n45352,5.0,1.2k\n",
}


@pytest.fixture
def read(tmp_path):
    def rows(text):
        (tmp_path / "log.csv").write_bytes(text.encode())
        return snapshots(tmp_path / "log.csv")

    return rows


@pytest.mark.parametrize("form", SAVED)
def test_a_log_reads_the_same_however_it_was_saved(read, form):
    rows = read(SAVED[form])
    assert list(rows["date"].dt.strftime("%F")) == ["2024-03-01", "2024-03-14"]
    assert list(rows["calculated_positions"]) == [5 * 10**9, 10**10]
    assert list(rows["draws"]) == [1200, 3400]
    assert rows["draws_per_billion"][1] == pytest.approx(440)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row has the headings"),
        ("name,rating\nAnna,2100\n", "no row has the headings"),
        ("positions,draws\n10,1\n20,many\n", "line 3, column 'draws': 'many' is not a count"),
        ("positions,draws\n10,1.5\n", "'1.5' is not a count"),
        ("positions,draws\n10,-1\n", "'-1' is not a count"),
        ("positions,draws\n10,\n", "line 2, column 'draws': the count is missing"),
        ("positions,draws\n10,1\n30,2\n20,3\n", "line 4, column 'positions': calculated"),
        ("positions,draws\n1,000,5\n", "line 2: it has more cells"),
        ('positions,draws\n10,"5\n20,6\n', "not CSV"),
        ("positions,draws,Draws\n1,2,3\n", "columns 2 and 3 both hold draws"),
        ("positions (M);draws\n1.234;5\n", "may be 1,234,000 or 1,234,000,000"),
        ("date,positions,draws\n01/02/2024,1,1\n", "may be 02 January or 01 February"),
        ("date,positions,draws\nsoon,1,1\n", "'soon' is not a date"),
    ],
)
def test_a_doubtful_log_is_refused(read, text, message):
    with pytest.raises(InputError) as refusal:
        read(text)
    assert "log.csv" in str(refusal.value) and message in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        "positions,draws,orphans\n10,5,100\n20,9,200\n30,4,0\n40,8,90\n",
        "positions,draws,above 200\n10,5,100\n20,9,200\n30,4,50\n40,8,90\n",
        "positions,draws,cleanup\n10,5,\n20,9,no\n30,4,x\n40,8,\n",
        "positions,draws,note\n10,5\n20,9\n30,4,after clean-up\n40,8\n",
        "positions,draws\n10,5\n20,9\nCleanup\n30,4\n40,8\n",
    ],
)
def test_a_cleanup_starts_an_epoch(read, text):
    rows = read(text)
    assert list(rows["epoch"]) == [0, 0, 1, 1]
    assert list(rows["draws_per_billion"].isna()) == [True, False, True, False]


def test_a_remark_that_denies_a_cleanup_marks_none(tmp_path):
    remarks = ["", "No cleanup yet", "not cleaned up", "without clean-up", "Cleanup"]
    lines = [f"{row + 1}000,{row},{remark}\n" for row, remark in enumerate(remarks)]
    path = tmp_path / "remarks.csv"
    path.write_text("positions,draws,notes\n" + "".join(lines))
    assert list(snapshots(path)["cleanup"]) == [0, 0, 0, 0, 1]

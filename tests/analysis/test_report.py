import base64
import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import h5py
import pytest
from banyan_analysis import load, report, snapshots

PAWN_ENDING = "8/8/8/4k3/8/8/4P3/4K3 w - -"
ODD_NAME = '<img src=x>&"$x^$ {{1}} é'

# Chromium lays the page out in a frame of each width, and this reports what a reader would see.
PROBE = """<body><script>
const page = new TextDecoder().decode(Uint8Array.from(atob("PAGE"), c => c.charCodeAt(0)));
for (const width of [1200, 390]) {
  const frame = Object.assign(document.createElement("iframe"), {width, srcdoc: page});
  frame.onload = () => {
    const inside = frame.contentDocument, all = query => [...inside.querySelectorAll(query)];
    document.body.appendChild(document.createElement("pre")).textContent = JSON.stringify({
      overflows: inside.documentElement.scrollWidth > width,
      names: all(".source").map(name => name.textContent),
      verdicts: all(".verdict h2").map(heading => heading.textContent),
      plots: all("img").map(image => image.naturalWidth > 0 && image.alt),
      men: all(".board")[0].querySelectorAll("use[x]").length,
      unseen: all(".board use").filter(man => !man.getBBox().width).length,
      addresses: all("[src], [href]").map(e => e.getAttribute("src") ?? e.getAttribute("href"))
                                     .filter(address => !/^(data:|#)/.test(address)),
    });
  };
  document.body.append(frame);
}
</script>"""


def write_falling_log(path):
    rows = [f"{n * 5 * 10**9},{n * (1000 - 10 * n)},{n % 30}\n" for n in range(1, 41)]
    Path(path).write_text("Calculated positions,Draws,Orphans\n" + "".join(rows))


def seen_in_chromium(page):
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    probe = Path("probe.html").resolve()
    probe.write_text(PROBE.replace("PAGE", base64.b64encode(Path(page).read_bytes()).decode()))
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--user-data-dir=profile", *offline]
    command = ["chromium", *options, "--dump-dom", probe.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=200).stdout
    return [json.loads(html.unescape(text)) for text in re.findall("<pre>(.*?)</pre>", dom)]


def test_a_tree_beside_a_log_in_a_browser(banyan):
    banyan("grow", ODD_NAME, "--root", PAWN_ENDING, "--positions", "100k")
    write_falling_log("log.csv")
    banyan("report", ODD_NAME, "log.csv", "-o", "page.html")
    views = seen_in_chromium("page.html")
    assert len(views) == 2
    for view in views:
        assert view["names"] == [ODD_NAME, "log.csv"]
        assert view["verdicts"][1].startswith("Falling")
        assert all(view["plots"])
        for title in ("Positions per draw, compared", "The three thresholds", "Time by phase"):
            assert f"Plot: {title}" in view["plots"]
        assert (view["men"], view["unseen"]) == (3, 0)
        assert not view["overflows"] and not view["addresses"]


def test_a_trees_log_gives_the_same_verdict_as_the_tree(banyan):
    grown = json.loads(
        banyan("grow", "tree", "--root", PAWN_ENDING, "--positions", "200k", "--json")
    )
    first = json.loads(banyan("report", "tree", "--csv", "log.csv", "--json"))["histories"][0]
    page = Path("report.html").read_text()
    again = json.loads(banyan("report", "log.csv", "--json"))["histories"][0]
    assert first["fit"] and first == again | {"name": "tree"}
    assert f"<td>{grown['draws']:,}</td>" in page
    assert base64.b64encode(Path("log.csv").read_bytes()).decode() in page
    columns = ["date", "calculated_positions", "draws", "above_150"]
    assert (snapshots("log.csv")[columns] == snapshots("tree")[columns]).all(axis=None)


def test_the_main_line_is_the_trees(banyan):
    banyan("grow", "tree", "--root", "7k/8/6K1/8/8/8/8/R7 w - -", "--positions", "1")
    banyan("report", "tree")
    page = Path("report.html").read_text()
    assert "<b>White: mate in 1</b><br>1.Ra8#" in page
    assert 'aria-label="R6k/8/6K1/8/8/8/8/8 b - - 0 1"' in page


@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("", "there are no rows"),
        ("0,0\n", "there are no draws yet"),
        ("1000,7\n", "and has 1"),
        ("".join(f"{n}000,0\n" for n in range(20)), "there are no draws yet"),
        ("".join(f"{n}000,{200 - n}\n" for n in range(20)), "too few"),
    ],
)
def test_a_thin_history_gives_a_sensible_page(tmp_path, rows, reason):
    (tmp_path / "log.csv").write_text("positions,draws\n" + rows)
    page = report([load(tmp_path / "log.csv")] * 2)
    assert "<h2>Not yet decidable</h2>" in page and reason in page
    assert not re.search(r"\b(nan|inf|None|NaT)\b", re.sub('"data:[^"]*"', "", page))


def test_other_files_are_refused_and_nothing_is_written(banyan):
    banyan("grow", "tree", "--positions", "1")
    Path("cut.h5").write_bytes(Path("tree/snapshots.h5").read_bytes()[:3000])
    with h5py.File("other.h5", "w") as file:
        file["x"] = [1]
    Path("picture.png").write_bytes(bytes(range(256)) * 9)
    write_falling_log("log.csv")
    before = sorted(os.listdir())
    for arguments, message in (
        (["absent"], "absent: cannot read it"),
        (["."], "holds no snapshots.h5"),
        (["cut.h5"], "cut.h5: damaged"),
        (["other.h5"], "not Banyan's snapshots"),
        (["tree", "picture.png"], "picture.png: not a tree or a log"),
        (["log.csv", "--csv", "./log.csv"], "would overwrite the input"),
        (["tree", "-o", "tree/snapshots.h5"], "not the name of a .html file"),
    ):
        assert message in banyan("report", *arguments, exit_code=2)
    assert sorted(os.listdir()) == before


def test_a_missing_python_is_explained(banyan, monkeypatch):
    monkeypatch.setenv("BANYAN_PYTHON", "./no-python")
    assert "h5py, Jinja2, Matplotlib and pandas" in banyan("report", "log.csv", exit_code=3)

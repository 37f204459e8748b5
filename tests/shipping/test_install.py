import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ["BANYAN_BUILD"])


def run(*command, **variables):
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed in one place, and then moved to another."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def grows_queries_and_reports(program, folder):
    run(program, "grow", folder / "tree", "--positions", "20k")
    assert json.loads(run(program, "query", folder / "tree", "--json"))["root"]
    run(program, "report", folder / "tree", "-o", folder / "report.html")
    assert "<svg" in (folder / "report.html").read_text()


def test_a_moved_installation_works(prefix, tmp_path):
    grows_queries_and_reports(prefix / "bin/banyan", tmp_path)
    rows = "import banyan_analysis, sys; print(len(banyan_analysis.snapshots(sys.argv[1])))"
    package = str(prefix / "lib/python3/dist-packages")
    assert int(run(os.environ["BANYAN_PYTHON"], "-c", rows, tmp_path / "tree", PYTHONPATH=package))


def test_the_slurm_scripts_find_the_program_that_came_with_them(prefix):
    share = prefix / "share/banyan"
    script = 'source "$BANYAN_SLURM_DIR/common.sh" && realpath "$banyan" && echo "$tree"'
    command = ["bash", "-c", script, "job", share / "jobs/saturation.toml"]
    said = run(*command, BANYAN_SLURM_DIR=str(share / "slurm"), PATH="/usr/bin:/bin", BANYAN="")
    assert said.splitlines() == [str(prefix / "bin/banyan"), "saturation"]


def test_the_man_page_has_each_option_of_the_help(prefix):
    if not shutil.which("man"):
        pytest.skip("man is not installed")
    page = run("man", "--local-file", prefix / "share/man/man1/banyan.1", MANWIDTH="300")
    for command in "grow", "cleanup", "book make":
        section = page.split(f"\n   banyan {command}\n")[1].split("\n   banyan ")[0]
        help_text = run(prefix / "bin/banyan", *command.split(), "--help")
        options = re.findall(r"^ +(--[a-z0-9-]+)", help_text, re.MULTILINE)
        assert len(options) > 3 and all(option in section for option in options)


def test_another_project_reads_a_tree_and_a_book_without_mpi(prefix, tmp_path, banyan):
    banyan("grow", "tree", "--positions", "5k")
    Path("games.pgn").write_text("1. d4 d5 1-0\n\n1. d4 Nf6 0-1\n")
    banyan("book", "make", "book.h5", "games.pgn")
    settings = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON"]
    run("cmake", "-S", prefix / "share/doc/banyan/example", "-B", tmp_path / "build", *settings)
    run("cmake", "--build", tmp_path / "build")
    answer = json.loads(banyan("query", "tree", "--json"))
    said = run("build/best_move", "tree", "book.h5")
    assert said.splitlines() == [f"tree {answer['best']} {answer['score']}", "book d4 2"]
    assert "libmpi" not in run("ldd", "build/best_move")


def test_the_deb_names_its_dependencies_and_works(tmp_path):
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("dpkg-dev is not installed")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (deb,) = tmp_path.glob("banyan_*.deb")
    needs = run("dpkg-deb", "--field", deb, "Depends")
    for name in "libhdf5", "libboost-serialization", "libfmt", "libxxhash", "python3-h5py":
        assert name in needs
    assert re.search(r"(^|, )(openmpi-bin|mpich),", needs)
    run("dpkg-deb", "--extract", deb, tmp_path / "root")
    grows_queries_and_reports(tmp_path / "root/usr/bin/banyan", tmp_path)


def test_without_fathom_only_tables_are_refused(banyan, monkeypatch):
    monkeypatch.setenv("BANYAN_PROGRAM", os.environ["BANYAN_WITHOUT_FATHOM"])
    banyan("grow", "tree", "--positions", "1k")
    complaint = banyan("grow", "ending", "--positions", "1k", "--syzygy", ".", exit_code=2)
    assert "built without Fathom" in complaint
    assert not list(Path("ending").glob("checkpoint-*"))


def test_each_link_of_the_manual_leads_to_a_file_and_a_heading(prefix):
    pages = list((prefix / "share/doc/banyan").rglob("*.md"))
    assert len(pages) > 20
    for page in pages:
        for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
                assert anchor in anchors, f"{page.name}: {file}#{anchor}"

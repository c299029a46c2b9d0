import runpy
import shutil
from pathlib import Path

import pytest
import xarray as xr

import pdfframe as pf

#: A made-up table.
ROWS = "a,b,c\n1,2,4\n2,1,3\n5,0,1\n3,3,9\n"
STUDY = """
steps:
  data: {do: load, using: data/rows.csv}
  off_: {do: reduce, input: data, using: none}
  pcs: {do: reduce, input: off_, using: pca, n_components: 2}
  path: {do: tour, input: pcs, using: grand, seed: 4}
outputs: {path.nc: path, pcs.data: {step: pcs, format: netcdf}}
"""


@pytest.fixture
def file(tmp_path, monkeypatch):
    """A study with its data, away from the working folder."""
    (tmp_path / "project" / "data").mkdir(parents=True)
    (tmp_path / "project" / "data" / "rows.csv").write_text(ROWS)
    (tmp_path / "project" / "study.yaml").write_text(STUDY)
    monkeypatch.chdir(tmp_path)
    return Path("project/study.yaml")


def run_script(study):
    Path("script.py").write_text(study.to_python(), encoding="utf-8")
    return runpy.run_path("script.py")


def test_the_file_its_copy_and_its_script_give_the_same_results(file):
    study = pf.Study.open(file)
    study.run("first")
    study.save("elsewhere/copy.yaml")
    pf.Study.open("elsewhere/copy.yaml").run("second")
    run_script(study)
    for name in study.outputs:
        for folder in "first", "second", "results-1":
            step = name.partition(".")[0]
            xr.testing.assert_equal(pf.load(Path(folder, name)), study[step])
    with pytest.raises(pf.InputError, match="exists"):
        study.save(file)


def test_a_script_says_what_it_found_and_can_be_run_again(file, capsys):
    study = pf.Study({"data": {"do": "load", "using": "hera"}}, outputs={"fit.nc": "fit"})
    study.add("fit", "fit", "data", shape="herapdf")
    for folder in "results-1", "results-2":
        run_script(study)
        printed = capsys.readouterr().out
        assert pf.summary(study["fit"]) in printed and f"{folder}/fit.nc" in printed


@pytest.mark.parametrize(
    "name",
    ["pf", "class", "1e-3", "no", "010", "a b", "χ²", "x = open('made', 'w')\n#", "'''\"", "*a"],
)
def test_hostile_names_stay_text(file, name):
    steps = {
        name: {"do": "load", "using": "project/data/rows.csv"},
        "result": {"do": "reduce", "input": name, "using": "sphere"},
        "named": {"do": "link", "selection": [name]},
    }
    study = pf.Study(steps, title=name)
    study.save("copy.yaml")
    copy = pf.Study.open("copy.yaml")
    assert (copy.steps, copy.title) == (steps, name)
    made = run_script(study)
    xr.testing.assert_equal(made["result"], study["result"])
    assert made["named"].selection == [name]
    assert not Path("made").exists()


def test_a_study_saved_beside_its_data_moves_with_them(file):
    pf.Study.open(file).save("project/copy.yaml")
    shutil.move("project", "moved")
    assert pf.Study.open("moved/copy.yaml")["data"].sizes["point"] == 4


def test_a_files_paths_start_beside_it_and_those_set_in_python_do_not(file):
    shutil.move("project/data", "data")
    study = pf.Study.open(file)
    with pytest.raises(pf.InputError, match=r"no file or folder .*project.data.rows\.csv"):
        study["data"]
    study.set("data", using="./data/rows.csv")
    assert study["data"].sizes["point"] == 4


def test_other_path_options_start_beside_the_file_too(file, own_registry):
    @pf.register
    class Logged(pf.Reducer):
        key = "logged"
        checkpoint = pf.Input(recorded=False, file=True)

        def reduce(self, data):
            Path(self.checkpoint).write_text("state")
            return pf.matrix(data).values

    file.write_text(STUDY.replace("using: none", "using: logged, checkpoint: state"))
    study = pf.Study.open(file).snapshot()
    assert study["off_"] is study["off_"]
    assert Path("project/state").exists() and not Path("state").exists()


def test_a_file_that_changed_on_disk_is_read_again(file):
    study = pf.Study.open(file)
    assert study["pcs"].sizes["point"] == 4
    Path("project/data/rows.csv").write_text(ROWS + "7,7,1\n")
    assert not study.ready("pcs")
    assert study["pcs"].sizes["point"] == 5


def test_a_study_as_people_type_it(file):
    clean = pf.Study.open(file)["path"]
    typed = STUDY.replace("steps", "Steps").replace("do: tour", "Do: Tour").replace("off_", "1")
    file.write_text(typed.replace("seed: 4", "seed: '4'"), encoding="utf-8-sig", newline="\r\n")
    xr.testing.assert_equal(pf.Study.open(file)["path"], clean)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must be a mapping"),
        ("format: 2" + STUDY, "Its format is 2"),
        ("title: only", "needs `steps`"),
        (STUDY.replace("outputs", "output"), "Did you mean 'outputs'"),
        (STUDY.replace("input: pcs", "input: pca"), "Step path: .*Did you mean 'pcs'"),
        (STUDY.replace("path.nc: path", "path.nc: pth"), "Output path.nc: .*Did you mean 'path'"),
        (STUDY.replace("seed", "random-seed"), "cannot be the name of an option"),
        (STUDY.replace("  path:", "  pcs:"), "line 6: 'pcs' is given twice"),
        (STUDY[:120], "line "),
    ],
    ids=range(9),
)
def test_a_faulty_file_is_named_once_with_the_cause(file, text, message):
    file.write_text(text)
    with pytest.raises(pf.InputError, match=message) as caught:
        pf.Study.open(file)
    assert str(caught.value).count("study.yaml") == 1


def test_an_object_cannot_be_written_down():
    study = pf.Study({"a": {"do": "load", "using": "hera", "function": len}})
    with pytest.raises(pf.InputError, match="cannot be written down"):
        study.to_yaml()

"""The manual's examples run, its links resolve, and the names in its tables exist.

A page's blocks run in order, in one namespace and one empty folder. A block that opens with `# NAME.py` or
`# NAME.toml` is saved under that name. What needs minutes, a cluster or an installation is only parsed.
"""

import ast
import inspect
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from contextlib import chdir
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch
from urllib.parse import unquote

import pytest
import typer
from markdown_it import MarkdownIt
from matplotlib.backends.backend_pdf import FigureCanvasPdf
from typer.testing import CliRunner

import analysis
import asymptotics
import simulations
from analysis.claims import all_claims
from asymptotics import laws
from simulations import models
from simulations.cli import app
from simulations.sweeps.study import PRESETS
from simulations.verifying.verification import STUDIES

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
PRINT_PDF = FigureCanvasPdf.print_pdf  # conftest.py replaces it in each test
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def inline(page, *kinds):
    return [child for token in tokens(page) for child in token.children or [] if child.type in kinds]


def commands(script):
    lines = script.replace("\\\n", " ").splitlines()
    return [words for line in lines if (words := shlex.split(line.removesuffix("&"), comments=True))]


def parse(group, name, *arguments):
    """A subcommand's options, checked but not acted on."""
    return group.commands[name].make_context(name, list(arguments)).params


class Shell:
    """Has a method for each program that the manual calls."""

    def __init__(self):
        self.not_written = set()

    def asymptotics(self, *arguments):
        options = parse(typer.main.get_command(app), *arguments)
        shipped = str(options.get("study")).startswith("simulations/studies/")
        if shipped:
            simulations.Study.read(ROOT / options["study"])
        if arguments[0] == "verify":
            assert options["preset"] in PRESETS
        if shipped or arguments[0] == "verify" or options.get("scheduler"):
            self.not_written.add(str(options["out"]))
        elif self.not_written.isdisjoint(map(str, options.get("source", ()))):
            result = CliRunner().invoke(app, arguments, catch_exceptions=False)
            assert result.exit_code == 0, result.output

    def python(self, first, *rest):
        if first == "-c":
            subprocess.run([sys.executable, first, *rest], check=True, timeout=60)
        elif first == "-m" and (ROOT / f"{rest[0].replace('.', '/')}.py").is_file():
            assert '__name__ == "__main__"' in inspect.getsource(pkgutil.resolve_name(rest[0]))
        elif first == "-m":
            with patch.object(sys, "argv", list(rest)), chdir(ROOT):
                pkgutil.resolve_name(f"{rest[0]}.__main__:_arguments")()
        else:
            assert (ROOT / first).is_file()

    def make(self, *targets):
        rules = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
        assert set(targets) <= set(rules)

    def pip(self, action, requirement):
        project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        assert action == "install"
        assert requirement in [".", *(f".[{extra}]" for extra in project["optional-dependencies"])]

    def pytest(self, *arguments):
        assert shlex.join(["pytest", *arguments]) in (ROOT / "Makefile").read_text()

    def dask(self, name, *arguments):
        command = pkgutil.resolve_name(f"distributed.cli.dask_{name}:main")
        command.make_context(name, list(arguments))


def check_calls(source):
    """For code that cannot run here: its calls to `simulations` must at least fit their signatures."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    ours = [call for call in calls if ast.unparse(call.func).startswith("simulations.")]
    assert ours
    for call in ours:
        signature = inspect.signature(pkgutil.resolve_name(ast.unparse(call.func)))
        signature.bind(*call.args, **{keyword.arg: keyword.value for keyword in call.keywords})


def write_earlier_results():
    """Small stand-ins for what a reader of the page on reports already has."""
    study = simulations.Study("interval", n="1e2..1e4", replicates=20)
    for folder in ("results/quick-0", "results/quick-0/sweeps/interval"):
        table = simulations.sweep(study, folder, progress=False)
    table[["n", "value"]].to_csv("mine.csv", index=False)


@each_page
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path, str(ROOT)])
    if page.name == "reports.md":
        write_earlier_results()
    if ".savefig(" in page.read_text(encoding="utf-8"):
        monkeypatch.setattr(FigureCanvasPdf, "print_pdf", PRINT_PDF)
    shell, namespace = Shell(), {"__name__": "__main__"}
    for block in (token for token in tokens(page) if token.type == "fence"):
        if named := re.match(r"# (\w+\.(py|toml))\n", block.content):
            Path(named[1]).write_text(block.content, encoding="utf-8")
        elif block.info == "python":
            # The padding makes a traceback give the page's own line numbers.
            exec(compile("\n" * (block.map[0] + 1) + block.content, page, "exec"), namespace)
        elif block.info == "python not-run":
            check_calls(block.content)
        elif block.info == "sh":
            for program, *arguments in commands(block.content):
                getattr(shell, program)(*arguments)
        else:
            assert block.info in ("latex", "text"), f"line {block.map[0] + 1}: a block that nothing checks"


@each_page
def test_commands_and_paths_within_the_text_are_real(page, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    for span in inline(page, "code_inline"):
        if span.content.startswith("python "):
            Shell().python(*shlex.split(span.content)[1:])
        elif re.fullmatch(r"(asymptotics|analysis|simulations|tests|benchmarks)/[a-z0-9_./-]*", span.content):
            assert (ROOT / span.content).exists()
        elif found := re.match(r"asymptotics (\w+)", span.content):
            command = typer.main.get_command(app).commands[found[1]]
            known = {name for parameter in command.params for name in parameter.opts}
            assert set(re.findall(r"--[\w-]+", span.content)) <= known


def anchors(page):
    """The headings' addresses, as GitHub forms them."""
    titles = [title.content for token, title in pairwise(tokens(page)) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    addresses = (link.attrGet("href") or link.attrGet("src") for link in inline(page, "link_open", "image"))
    for address in addresses:
        if "://" not in address:
            path, _, anchor = unquote(address).partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


@each_page
def test_the_links_resolve(page):
    for target, anchor in links(page):
        assert target.exists()
        # A report's headings depend on the run.
        if anchor and ROOT / "reports" not in target.parents:
            assert anchor in anchors(target), target.name


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) <= {target for target, _ in links(PAGES[0])}


def column(page, heading):
    """The names in code spans, in every table column with this heading."""
    names, headings, position = set(), [], 0
    for token, following in pairwise(tokens(page)):
        if token.type == "thead_open":
            headings = []
        elif token.type == "th_open":
            headings.append(following.content)
        elif token.type == "tr_open":
            position = 0
        elif token.type == "td_open":
            if headings[position] == heading:
                names |= {child.content for child in following.children if child.type == "code_inline"}
            position += 1
    assert names
    return names


def resolve(name):
    return pkgutil.resolve_name(re.sub(r"^asy\.", "asymptotics.", name))


def test_the_theory_names_real_functions_and_studies_and_every_claim():
    page = DOCS / "theory.md"
    for name in column(page, "function"):
        assert callable(resolve(name))
    assert column(page, "study") <= {path.stem for path in STUDIES.glob("*.toml")}
    assert column(page, "claim") == {claim.name for claim in all_claims()}


def test_the_architecture_names_real_interfaces():
    for name in column(DOCS / "architecture.md", "interface"):
        assert inspect.isclass(resolve(name))


def index_sections():
    """The names in code spans under each heading of the index, by the heading."""
    sections, names = {}, []
    for token, following in pairwise(tokens(DOCS / "api.md")):
        if token.type == "heading_open":
            names = sections[following.content.strip("`")] = []
        elif token.type == "paragraph_open":
            names += [child.content for child in following.children if child.type == "code_inline"]
    return sections


@pytest.mark.parametrize("package", [asymptotics, laws, analysis, simulations], ids=lambda p: p.__name__)
def test_the_index_has_exactly_the_public_names(package):
    assert sorted(index_sections()[package.__name__]) == sorted(package.__all__)


def test_the_index_has_exactly_the_commands():
    expected = [f"asymptotics {name}" for name in typer.main.get_command(app).commands]
    assert sorted(index_sections()["Commands"]) == sorted(expected)


def test_the_other_import_paths_of_the_index_are_real():
    lines = re.findall(r"^- (`.*`) in `([\w.]+)`:", (DOCS / "api.md").read_text("utf-8"), re.MULTILINE)
    checked = []
    for listed, module in lines:
        names = re.findall(r"`(.*?)`", listed)
        for name in names:
            resolve(f"{module}:{name}")
        checked += [*names, module]
    assert checked == index_sections()["Other import paths"]


def test_every_model_has_its_row():
    assert column(DOCS / "models.md", "model") == set(models.available())


def test_the_printed_example_is_the_file():
    printed = next(t.content for t in tokens(DOCS / "models.md") if "def change_point" in t.content)
    source = (ROOT / "examples" / "change_point.py").read_text(encoding="utf-8")
    assert ast.dump(ast.parse(printed).body[-1]) == ast.dump(ast.parse(source).body[-1])

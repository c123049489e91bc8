"""The release workflow's scripts, run against a bare repository and a stand-in for `gh`."""

import subprocess
from pathlib import Path

import pytest
import yaml

from six6_bot import __version__
from tests.fakes.deployment import CLEAN, git

ROOT = Path(__file__).parents[2]
CHANGELOG = """# Changelog

## 1.10.0

### New

- See [the brief](docs/brief.md#whose-turn) and [git](https://git-scm.com).

## 1.9.0

- Older news.
"""
# It logs each call, and keeps in a file whether the release is a draft.
GH = """#!/bin/sh
echo "$*" >>"$HOME/calls"
case "$1 $2" in
  "release view") cat "$HOME/is-draft" ;;
  "release create" | "release edit") test ! -e "$HOME/is-down" && echo false >"$HOME/is-draft" ;;
esac
"""


class Project:
    """A clone of a small project that is ready for its release."""

    def __init__(self, home):
        self.home = home
        self.origin = home / "origin.git"
        self.clone = home / "clone"
        git(home, "init", "--quiet", "--bare", self.origin)
        git(home, "clone", "--quiet", self.origin, self.clone)
        files = {"CHANGELOG.md": CHANGELOG, "six6_bot/__init__.py": '__version__ = "1.10.0"\n', "dist/bot.whl": ""}
        for name, text in files.items():
            (self.clone / name).parent.mkdir(exist_ok=True)
            (self.clone / name).write_text(text)
        (home / "gh").write_text(GH)
        (home / "gh").chmod(0o755)

    def tag(self, name):
        """Pushes an annotated tag on a new commit, and returns the commit."""
        git(self.clone, "commit", "--quiet", "--allow-empty", "--message", name)
        git(self.clone, "tag", "--message", name, name)
        git(self.clone, "push", "--quiet", "origin", name)
        return git(self.clone, "rev-parse", "HEAD")

    def run(self, script, *arguments):
        variables = {"HOME": str(self.home), "PATH": f"{self.home}:{CLEAN['PATH']}", "GITHUB_REPOSITORY": "acme/bot"}
        command = [ROOT / ".ci" / script, *arguments]
        return subprocess.run(command, cwd=self.clone, env=CLEAN | variables, capture_output=True, text=True)

    def publish(self, tag):
        return self.run("release-publish", tag, "dist")

    @property
    def major_tag(self):
        return git(self.origin, "for-each-ref", "--format=%(objectname)", "refs/tags/v1")

    @property
    def gh_writes(self):
        return [call for call in (self.home / "calls").read_text().splitlines() if "release view" not in call]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_the_notes_are_the_versions_section_with_full_links(project):
    notes = project.run("release-notes", "v1.10.0").stdout
    brief = "https://github.com/acme/bot/blob/v1.10.0/docs/brief.md#whose-turn"
    assert notes.strip() == f"### New\n\n- See [the brief]({brief}) and [git](https://git-scm.com)."


@pytest.mark.parametrize(
    ("tag", "changelog", "complaint"),
    [
        ("v1", CHANGELOG, "Give one such as v1.2.3"),
        ("v1.9.0", CHANGELOG, "six6_bot/__init__.py says 1.10.0"),
        ("v1.10.0", "## 1.10.0\n\n## 1.9.0\n\n- Older news.\n", "nothing under '## 1.10.0'"),
    ],
)
def test_a_tag_that_does_not_fit_is_refused(project, tag, changelog, complaint):
    (project.clone / "CHANGELOG.md").write_text(changelog)
    result = project.run("release-notes", tag)
    assert result.returncode == 1
    assert complaint in result.stderr


def test_this_version_has_its_notes():
    notes = subprocess.check_output([ROOT / ".ci/release-notes", f"v{__version__}"], cwd=ROOT, env=CLEAN, text=True)
    assert notes.strip()


def test_the_release_is_made_once_and_the_major_tag_follows(project):
    project.tag("v1")
    project.tag("v1.9.0")
    commit = project.tag("v1.10.0")
    project.tag("v1.11.0-rc1")
    assert project.publish("v1.10.0").returncode == 0
    assert project.publish("v1.10.0").returncode == 0
    assert project.major_tag == commit
    assert project.gh_writes == [
        "release create v1.10.0 dist/bot.whl --verify-tag --title v1.10.0 --notes-file dist/notes.md"
    ]


def test_a_fix_to_an_older_version_leaves_the_major_tag(project):
    project.tag("v1.10.0")
    project.tag("v1.9.1")
    assert "v1.10.0 is newer" in project.publish("v1.9.1").stdout
    assert project.major_tag == ""
    assert len(project.gh_writes) == 1


def test_a_draft_that_a_killed_attempt_left_is_finished(project):
    project.tag("v1.10.0")
    (project.home / "is-draft").write_text("true\n")
    project.publish("v1.10.0")
    assert project.gh_writes == ["release upload v1.10.0 dist/bot.whl --clobber", "release edit v1.10.0 --draft=false"]


def test_with_no_release_the_major_tag_is_not_moved(project):
    project.tag("v1.10.0")
    (project.home / "is-down").touch()
    assert project.publish("v1.10.0").returncode == 1
    assert project.major_tag == ""


def test_a_refused_push_gives_the_command_to_run_by_hand(project):
    project.tag("v1.10.0")
    git(project.origin, "config", "receive.hideRefs", "refs/tags/v1")
    result = project.publish("v1.10.0")
    assert result.returncode == 1
    assert "git push --force origin 'v1.10.0^{commit}:refs/tags/v1'" in result.stderr


def test_no_job_runs_in_a_fork_or_a_copy():
    jobs = yaml.safe_load((ROOT / ".github/workflows/release.yml").read_text())["jobs"]
    conditions = {name: (job.get("if"), job.get("needs")) for name, job in jobs.items()}
    assert conditions == {"build": ("vars.SIX6_RELEASES == 'true'", None), "publish": (None, "build")}

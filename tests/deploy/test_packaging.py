"""Installing shelfmatch outside the checkout: from Git, and as the Dockerfile does."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

import pytest

CHECKOUT = Path(__file__).parents[2]
PACKAGES = ("matching", "workers")


def test_a_wheel_built_from_git_holds_every_file_of_the_packages(tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--target", tmp_path]
    subprocess.run([*install, f"git+{CHECKOUT.as_uri()}"], check=True)

    tracked = subprocess.check_output(
        ["git", "ls-tree", "-r", "--name-only", "HEAD", *PACKAGES], cwd=CHECKOUT
    )
    installed = {path for package in PACKAGES for path in (tmp_path / package).rglob("*") if path.is_file()}
    assert installed == {tmp_path / name for name in tracked.decode().splitlines()}


class Replay:
    """Carries out the Dockerfile with `root` for the file system, and this Python for the base image's."""

    def __init__(self, root):
        self.root = root
        self.arguments = {"TARGETARCH": "amd64" if platform.machine() == "x86_64" else "arm64"}
        text = (CHECKOUT / "deploy/Dockerfile").read_text()
        text = re.sub(r'(?<=[ ="])/(opt|var)/', rf"{root}/\1/", re.sub(r"(?m)^#.*", "", text))
        self.stages = {}
        for stage in text.split("\nFROM ")[1:]:
            heading, *steps = filter(None, stage.splitlines())
            parent, _, name = heading.partition(" AS ")
            self.stages[name or "final"] = parent, [step.split(maxsplit=1) for step in steps]

    def build(self, stage):
        """Returns the stage's environment."""
        if stage not in self.stages:
            own = {
                name: value for name, value in os.environ.items() if not re.match("NUMBA|SHELF|PYTHON", name)
            }
            return own | {"PATH": f"{Path(sys.base_prefix, 'bin')}{os.pathsep}{os.defpath}"}
        parent, steps = self.stages[stage]
        env = self.build(Template(parent).safe_substitute(self.arguments))
        for instruction, rest in steps:
            words = shlex.split(Template(rest).safe_substitute(self.arguments | env))
            if instruction in ("ARG", "ENV"):
                (env if instruction == "ENV" else self.arguments).update(word.split("=", 1) for word in words)
            elif instruction == "RUN":
                subprocess.run(rest, shell=True, env=self.arguments | env, cwd=self.root, check=True)
            elif instruction == "COPY" and words[0] == "--from=build":
                (self.root / "built" / Path(words[-2]).relative_to(self.root)).rename(words[-1])
            elif instruction == "COPY":
                for source in words[:-1]:
                    self.copy(CHECKOUT / source, Path(words[-1]))
        return env

    def set_aside(self):
        """What the final stage does not copy from the build stage is then out of its reach."""
        for top in ("opt", "var"):
            shutil.move(self.root / top, self.root / "built" / top)
        for folder in ("opt", "var/cache"):
            (self.root / folder).mkdir(parents=True)

    @staticmethod
    def copy(source, target):
        if source.is_dir():
            shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            target.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, target)


@pytest.mark.image
def test_the_image_works_without_compiling_and_not_only_on_this_cpu(tmp_path):
    replay = Replay(tmp_path)
    replay.build("build")
    replay.set_aside()
    env = replay.build("final")

    def run(*command):
        done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
        assert "Compiling" not in done.stderr
        return done

    assert "`demo` extra" in run("shelfmatch", "demo").stderr
    assert run("pip", "install", f"{tmp_path}/built/opt/source[demo]").returncode == 0
    assert "Korvane KV55U720" in " ".join(run("shelfmatch", "demo").stdout.split())

    # What Numba files compiled code under. By default it ends with this CPU's name and all its features.
    key = (
        "from numba.core.registry import cpu_target as t; print(t.target_context.codegen().magic_tuple()[1:])"
    )
    assert run("python", "-c", key).stdout.strip() in ("('x86-64-v3', '')", "('generic', '')")

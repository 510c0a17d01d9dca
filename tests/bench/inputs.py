"""Writes the repositories that the benchmark runs on. The same arguments give the same commits."""

import base64
import hashlib
import json
import random
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
Files = dict[str, str]
LINK = "link to "
GROUP = 25
SCRIPTS = {"build": "true", "test": "true"}
TURBO_FILES = {
    "turbo.json": json.dumps({"tasks": {"build": {"dependsOn": ["^build"]}, "test": {"dependsOn": ["^build"]}}}),
    ".gitignore": ".turbo/\n",
}


def write_repository(folder: Path, commits: Iterable[Files]) -> None:
    """Packed, as a clone is. Nothing is checked out."""
    subprocess.run(["git", "init", "-q", "-b", "main", folder], check=True)
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=folder, stdin=subprocess.PIPE, text=True) as importer:
        assert importer.stdin
        for files in commits:
            importer.stdin.write("commit refs/heads/main\ncommitter bench <bench@ciplan.invalid> 1700000000 +0000\ndata 0\n")
            for path, text in files.items():
                mode, text = ("120000", text.removeprefix(LINK)) if text.startswith(LINK) else ("100644", text)
                importer.stdin.write(f"M {mode} inline {path}\ndata {len(text)}\n{text}\n")
    if importer.returncode:
        raise SystemExit("git fast-import failed")


def cuda_python(folder: Path) -> None:
    """The real map, with as many files, folders, links and rows as the real repository has."""
    rows = ""
    for system, counts in (("linux", (42, 19)), ("windows", (21, 9))):
        rows += f"{system}:\n"
        for key, count in zip(("pull-request", "nightly"), counts):
            rows += f"  {key}:\n"
            for row in range(count):
                toolkit = ("12.9.1", "13.0.2", "13.4.2")[row % 3]
                extra = ", ENV: { MODE: 'nightly', TORCH_VER: '2.9.1', TORCH_CUDA: 'cu130' }" if key == "nightly" else ""
                mode = f", DRIVER_MODE: '{('TCC', 'MCDM', 'WDDM')[row // 2 % 3]}'" if system == "windows" else ""
                rows += (
                    f"    - {{ ARCH: 'amd64', PY_VER: '3.{10 + row // 3}', CUDA_VER: '{toolkit}', LOCAL_CTK: '{row % 2}', "
                    f"GPU: 'l4',         GPU_COUNT: '1', DRIVER: 'latest'{mode}{extra} }}\n"
                )
    files = {"ciplan.yml": (PROJECT / "config/cuda-python.yml").read_text(), "ci/test-matrix.yml": rows, "README.md": "top"}
    files["ci/versions.yml"] = (PROJECT / "examples/cuda-python/ci/versions.yml").read_text()
    for root in ("cuda_pathfinder", "cuda_bindings_12", "cuda_bindings", "cuda_core", "cuda_python"):
        files |= {f"{root}/README.md": LINK + "../README.md", f"{root}/CLAUDE.md": LINK + "README.md"}
        for number in range(210):
            path = f"{root}/{('cuda', 'tests', 'docs')[number % 3]}/part{number % 7}/file{number}.py"
            files[path] = path
    write_repository(folder, [files, {f"cuda_core/cuda/part{number % 7}/file{number}.py": "edited" for number in (0, 3, 6)}])


def layered(package: int) -> list[int]:
    """Up to three dependencies, on packages with lower numbers."""
    chooser = random.Random(package)
    return sorted({chooser.randrange(package) for _ in range(3)}) if package else []


def chained(package: int) -> list[int]:
    return [package - 1] if package else []


def source_paths(root: str, count: int) -> list[str]:
    return [f"{root}/{'tests' if number % 5 == 4 else 'src'}/file{number}.js" for number in range(count)]


def monorepo(folder: Path, packages: int, files_each: int, changed: int, depends: Callable[[int], list[int]]) -> None:
    """An npm workspace with a ciplan map and a turbo.json that say the same."""
    plan_map = "version: 1\npackages:\n"
    files: Files = {}
    sources = []
    lock: dict[str, object] = {"": {"name": "top", "workspaces": ["packages/*"]}}
    for package in range(packages):
        root, names = f"packages/p{package}", [f"p{other}" for other in depends(package)]
        plan_map += f"  p{package}: {{root: {root}, depends: [{', '.join(names)}]}}\n"
        manifest = {"name": f"p{package}", "version": "1.0.0", "dependencies": dict.fromkeys(names, "*")}
        files[f"{root}/package.json"] = json.dumps({**manifest, "scripts": SCRIPTS})
        lock |= {root: manifest, f"node_modules/p{package}": {"resolved": root, "link": True}}
        for path in source_paths(root, files_each - 1):
            files[path] = path
            if "/src/" in path:
                sources.append(path)
    files["ciplan.yml"] = plan_map
    files["no-symlinks.yml"] = plan_map + "symlinks: []\n"
    files["package.json"] = json.dumps({"name": "top", "private": True, "packageManager": "npm@10.0.0", "workspaces": ["packages/*"]})
    files["package-lock.json"] = json.dumps({"name": "top", "lockfileVersion": 3, "packages": lock})
    files |= TURBO_FILES
    if changed >= len(sources):
        edited = [path for path in files if path.startswith("packages/")]
    else:
        edited = sources[:changed] if depends is chained else random.Random(1).sample(sources, changed)
    write_repository(folder, [files, {path: files[path] + " " for path in edited}])


def pnpm_lockfile(members: int, versions: list[str]) -> str:
    """Each member installs a group of 25 third parties and some of the first group, which all share."""

    def third_parties(numbers: Iterable[int]) -> list[tuple[str, str]]:
        return [(f"lib{number}", versions[number]) for number in numbers]

    importers, packages, snapshots = ["  .: {}\n"], [], []
    for member in range(members):
        listed = "".join(f"      {name}:\n        specifier: '*'\n        version: {version}\n" for name, version in third_parties(installed_by(member)))
        listed += "".join(f"      p{other}:\n        specifier: workspace:*\n        version: link:../p{other}\n" for other in layered(member))
        importers.append(f"  packages/p{member}:\n    dependencies:\n{listed}")
    for number, (name, version) in enumerate(third_parties(range(len(versions)))):
        integrity = base64.b64encode(hashlib.sha512(f"{name}@{version}".encode()).digest()).decode()
        packages.append(f"  {name}@{version}:\n    resolution: {{integrity: sha512-{integrity}}}\n    engines: {{node: '>=18'}}\n")
        place = number % GROUP
        needs = "".join(f"      {other}: {wanted}\n" for other, wanted in third_parties(number - place + below for below in layered(place)))
        snapshots.append(f"  {name}@{version}:" + (f"\n    dependencies:\n{needs}" if needs else " {}\n"))
    return "\n".join(["lockfileVersion: '9.0'\n", "importers:\n", *importers, "packages:\n", *packages, "snapshots:\n", *snapshots])


def installed_by(member: int) -> list[int]:
    return [group * GROUP + place for group in (0, member + 1) for place in range(GROUP - 8, GROUP)]


def pnpm_workspace(folder: Path, members: int, edits_lockfile: bool) -> None:
    """With nothing in the map but `discover`. The last commit edits one member's source, or updates what it installs."""
    versions = ["1.0.0"] * (members + 1) * GROUP
    files = {
        "ciplan.yml": "version: 1\ndiscover: true\n",
        "package.json": json.dumps({"name": "top", "private": True, "packageManager": "pnpm@10.0.0"}),
        "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
        "pnpm-lock.yaml": pnpm_lockfile(members, versions),
        **TURBO_FILES,
    }
    for member in range(members):
        needs = {f"lib{number}": "*" for number in installed_by(member)} | {f"p{other}": "workspace:*" for other in layered(member)}
        files[f"packages/p{member}/package.json"] = json.dumps({"name": f"p{member}", "dependencies": needs, "scripts": SCRIPTS})
        files |= {path: path for path in source_paths(f"packages/p{member}", 49)}
    edited = members // 10
    versions[installed_by(edited)[-1]] = "1.0.1"
    edit = {"pnpm-lock.yaml": pnpm_lockfile(members, versions)} if edits_lockfile else {f"packages/p{edited}/src/file0.js": "edited"}
    write_repository(folder, [files, edit])

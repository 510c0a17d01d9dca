"""Writes the repositories that the benchmark runs on. The same arguments give the same commits."""

import json
import random
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
Files = dict[str, str]
LINK = "link to "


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
        files[f"{root}/package.json"] = json.dumps({**manifest, "scripts": {"build": "true", "test": "true"}})
        lock |= {root: manifest, f"node_modules/p{package}": {"resolved": root, "link": True}}
        for number in range(files_each - 1):
            path = f"{root}/{'tests' if number % 5 == 4 else 'src'}/file{number}.js"
            files[path] = path
            if "/src/" in path:
                sources.append(path)
    files["ciplan.yml"] = plan_map
    files["no-symlinks.yml"] = plan_map + "symlinks: []\n"
    files["package.json"] = json.dumps({"name": "top", "private": True, "packageManager": "npm@10.0.0", "workspaces": ["packages/*"]})
    files["package-lock.json"] = json.dumps({"name": "top", "lockfileVersion": 3, "packages": lock})
    files["turbo.json"] = json.dumps({"tasks": {"build": {"dependsOn": ["^build"]}, "test": {"dependsOn": ["^build"]}}})
    files[".gitignore"] = ".turbo/\n"
    if changed >= len(sources):
        edited = [path for path in files if path.startswith("packages/")]
    else:
        edited = sources[:changed] if depends is chained else random.Random(1).sample(sources, changed)
    write_repository(folder, [files, {path: files[path] + " " for path in edited}])

"""The time that the studio's interface takes for a frame, with 600 sprites and with 6,000."""

from bench import report
from bench.harness import ROOT, Bench, execute


def run(_: Bench) -> None:
    cargo = ["cargo", "test", "--release", "--locked", f"--manifest-path={ROOT / 'Cargo.toml'}"]
    test = ["-p", "marquetry-studio", "frame_times", "--", "--ignored", "--nocapture"]
    lines = execute([*cargo, *test]).stdout.splitlines()
    rows = [line.split()[1:] for line in lines if line.startswith("frames ")]
    report.table(
        ["Sprites", "All pages in view", "Zoomed in", "Playing a clip"],
        (
            [f"{int(sprites):,}", *(f"{float(ms):.1f} ms" for ms in times)]
            for sprites, *times in rows
        ),
    )

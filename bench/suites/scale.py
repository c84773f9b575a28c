"""How the whole command's time grows from 5,000 to 50,000 distinct sprites of 8 to 32 px."""

from bench import generate, report
from bench.harness import BASELINE_GAP, Bench, BenchError, median_seconds

FEW, MANY = 5_000, 50_000


def run(bench: Bench) -> None:
    rows, seconds = [], {}
    for count in (FEW, MANY):
        sources = generate.sprites(bench.scratch / str(count), count, sides=range(8, 33))
        seconds[count] = median_seconds(bench.pack(sources, *BASELINE_GAP))
        atlas = bench.atlas(sources)
        if atlas.stored_pieces != count:
            raise BenchError(f"{count:,} distinct sprites were stored as {atlas.stored_pieces:,}")
        pages = ", ".join(f"{w} x {h}" for w, h in atlas.pages)
        rows.append([f"{count:,}", pages, f"{seconds[count]:.2f} s"])

    report.table(["Sprites", "Pages", "Time, median of three"], rows)
    report.targets(
        report.at_most("Time for ten times the sprites", 12, seconds[MANY] / seconds[FEW], "x")
    )

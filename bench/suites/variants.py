"""How dicing's time and memory grow from 25 to 100 generated variants of 2048 x 2048."""

from bench import generate, report
from bench.harness import Bench, median_seconds, peak_bytes

FEW, MANY = 25, 100
SIDE = 2048
GB = 1_000_000_000
# Time in proportion to the pixels, with a fifth to spare for noise.
TIME_RATIO_LIMIT = 1.2 * MANY / FEW


def run(bench: Bench) -> None:
    rows, seconds, peak = [], {}, {}
    for count in (FEW, MANY):
        sources = generate.variants(bench.scratch / str(count), count, SIDE)
        command = bench.pack(sources, "--mode", "dice")
        seconds[count], peak[count] = median_seconds(command), peak_bytes(command) / GB
        atlas = bench.atlas(sources)
        costs = [f"{peak[count]:.2f} GB", f"{seconds[count]:.2f} s"]
        rows.append([str(count), f"{atlas.texels:,}", f"{atlas.saving:.1%}", *costs])

    report.table(["Variants", "Texels", "Saving", "Peak memory", "Time, median of three"], rows)
    growth = seconds[MANY] / seconds[FEW]
    report.targets(
        report.at_most(f"Peak memory for {MANY} variants", 2, peak[MANY], " GB"),
        report.at_most("Time for four times the pixels", TIME_RATIO_LIMIT, growth, "x"),
    )

"""How dicing's time and memory grow from 25 to 100 generated variants, and with 200 looks."""

from bench import generate, report
from bench.harness import Bench, median_seconds, peak_bytes

FEW, MANY, LOOKS = 25, 100, 200
SIDE = 2048
GB = 1_000_000_000
# Time in proportion to the pixels, with a fifth to spare for noise.
TIME_RATIO_LIMIT = 1.2 * MANY / FEW


def run(bench: Bench) -> None:
    rows, seconds, peak = [], {}, {}
    jobs = [generate.variants(bench.scratch / str(count), count, SIDE) for count in (FEW, MANY)]
    for sources in [*jobs, generate.character(bench.scratch / "character.psd", SIDE)]:
        command = bench.pack(sources, "--mode", "dice")
        time, memory = median_seconds(command), peak_bytes(command) / GB
        atlas = bench.atlas(sources)
        seconds[atlas.sprites], peak[atlas.sprites] = time, memory
        costs = [f"{memory:.2f} GB", f"{time:.2f} s"]
        rows.append([str(atlas.sprites), f"{atlas.texels:,}", f"{atlas.saving:.1%}", *costs])

    report.table(["Variants", "Texels", "Saving", "Peak memory", "Time, median of three"], rows)
    growth = seconds[MANY] / seconds[FEW]
    report.targets(
        report.at_most(f"Peak memory for {MANY} variants", 2, peak[MANY], " GB"),
        report.at_most("Time for four times the pixels", TIME_RATIO_LIMIT, growth, "x"),
        report.at_most("Time for the looks of a Photoshop file", 30, seconds[LOOKS], " s"),
        report.at_most("Their peak memory", 1, peak[LOOKS], " GB"),
    )

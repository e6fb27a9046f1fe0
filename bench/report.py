"""The table of ratios, the other figures, and the chart."""

from html import escape

from results import Ratio, Results, duration, table

COUNTERS = {
    "bytes": "{:,.0f} bytes",
    "entries": "{:,.0f} entries",
    "game_seconds": "{:,.0f} game seconds a second",
    "bytes_per_second": "{:,.0f} bytes a second",
    "items_per_second": "{:,.0f} items a second",
}


def speedups(results: Results) -> dict[str, Ratio]:
    """Each way of core against the faster baseline of its case."""
    found = {}
    for name in list(results.runs):
        job, way, size = name.split("/")
        baselines = [f"{job}/{other}/{size}" for other in ("scalar", "native")]
        if way.startswith("core") and all(other in results.runs for other in baselines):
            found[name] = results.ratio(min(baselines, key=results.median), name)
    return found


def tables(results: Results) -> str:
    ratios = [["Case", "core", "scalar", "native", "Speed-up", "Time over stream"]]
    shown = set()
    for name, speedup in speedups(results).items():
        job, way, size = name.split("/")
        scalar, native, stream = (f"{job}/{each}/{size}" for each in ("scalar", "native", "stream"))
        shown |= {name, scalar, native, stream}
        case = f"{job}/{size} {way.removeprefix('core').strip('-')}".strip()
        times = [duration(results.median(each)) for each in (name, scalar, native)]
        limit = str(results.ratio(name, stream)) if stream in results.runs else ""
        ratios.append([case, *times, str(speedup), limit])

    others = [["Benchmark", "Time", "Also"]]
    for name, runs in results.runs.items():
        if name not in shown:
            also = [COUNTERS[k].format(results.median(name, k)) for k in COUNTERS if k in runs[0]]
            others.append([name, duration(results.median(name)), ", ".join(also)])
    return "\n\n".join(table(rows) for rows in (ratios, others) if len(rows) > 1)


def chart(results: Results) -> str:
    bars = {k.replace("/core/", "/"): v for k, v in speedups(results).items() if "/core/" in k}
    scale = 450 / max([1.0, *(ratio.high for ratio in bars.values())])
    height = 62 + 26 * len(bars)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 {height}" width="700" '
        'font-family="sans-serif" font-size="13" fill="#1d2330">',
        f'<rect width="700" height="{height}" fill="#fff"/>',
        '<text x="12" y="22" font-weight="bold">Speed-up of core over the faster of scalar and '
        f'native, with {escape(results.context["simd"])}</text>',
    ]
    for row, (case, ratio) in enumerate(bars.items()):
        y = 38 + 26 * row
        low, high = 160 + ratio.low * scale, 160 + ratio.high * scale
        parts += [
            f'<text x="152" y="{y + 14}" text-anchor="end">{escape(case)}</text>',
            f'<rect x="160" y="{y}" width="{ratio.median * scale:.1f}" height="19" fill="#7ae"/>',
            f'<path d="M{low:.1f} {y + 9.5}H{high:.1f}" stroke="#1d2330" stroke-width="2"/>',
            f'<text x="{high + 8:.1f}" y="{y + 14}">{ratio.median:.1f}x</text>',
        ]
    parts += [
        f'<path d="M{160 + scale:.1f} 34V{height - 24}" stroke="#1d2330" stroke-dasharray="3 3"/>',
        f'<text x="{160 + scale:.1f}" y="{height - 9}" text-anchor="middle">1x</text></svg>\n',
    ]
    return "\n".join(parts)

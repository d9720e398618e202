"""Each benchmark's figures as Markdown tables."""

Rows = list[dict]


def markdown_tables(name: str, figures: dict) -> dict[str, str]:
    """By the name of their place in the doc. A benchmark not listed below gives its own rows."""
    tables = _ROWS[name](figures) if name in _ROWS else figures
    return {f"{name}.{title}": _markdown(rows) for title, rows in tables.items()}


def _markdown(rows: Rows) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [
        columns,
        ["---"] * len(columns),
        *([str(row.get(column, "")) for column in columns] for row in rows),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _measures(*rows: tuple[str, object]) -> dict[str, Rows]:
    return {"figures": [dict(zip(("Measure", "Figure"), row, strict=True)) for row in rows]}


def _synthetic_study(figures: dict) -> dict[str, Rows]:
    rows = [{"Ranking": "The paper", "80% recall": ""} | figures["published_median_rounds"]]
    for ranking, readings in figures["by_ranking_and_reading"].items():
        for reading, found in readings.items():
            medians = {
                policy: "{:.0f} ({:.0f} to {:.0f})".format(*m) for policy, m in found["median_rounds"].items()
            }
            differences = {"Beyond the noise": "; ".join(found["beyond_noise"]) or "no difference"}
            rows.append({"Ranking": ranking, "80% recall": reading} | medians | differences)
    return {"rounds": rows} | _measures(("The whole study", f"{figures['seconds']:.1f} s"))


def _reader(figures: dict) -> dict[str, Rows]:
    seconds, memory = (max(f[name] for f in figures["oversized"].values()) for name in ("seconds", "peak_mb"))
    return _measures(
        (
            "Real files read, asked about or refused as expected",
            "{real_files_right} of {real_files}".format(**figures),
        ),
        (
            "Benchmark tables that agree with pandas",
            "{benchmark_tables_right} of {benchmark_tables}".format(**figures),
        ),
        ("60,000 rows read and mapped", f"{figures['seconds_by_rows']['60000']:.2f} s"),
        ("A benchmark table read and mapped, median", f"{figures['benchmark_table_seconds']:.3f} s"),
        ("Ten times the rows", f"{figures['ten_times_the_rows']} times as long"),
        (
            "Refusing a small archive that unpacks past a limit, at worst",
            f"{seconds} s, {memory} MB",
        ),
    )


def _startup(figures: dict) -> dict[str, Rows]:
    return _measures(
        ("`arise --help`", f"{figures['help_seconds']} s"),
        ("From launch to the upload control", f"{figures['first_page_seconds']} s"),
        ("From launch to the whole first page", f"{figures['whole_page_seconds']} s"),
    )


def _dashboard_speed(figures: dict) -> dict[str, Rows]:
    actions = {"A step": figures["step"], "A step around round 300": figures["late_step"]}
    actions |= {f"Switch to {page}": times for page, times in figures["switch"].items()}
    rows = [
        {
            "Action": name,
            "Median, ms": t["median_ms"],
            "Slowest": t["slowest_ms"],
            "First time": t["first_ms"],
        }
        for name, t in actions.items()
    ]
    return {"figures": rows}


def _lessons(figures: dict) -> dict[str, Rows]:
    slowest = f"{figures['slowest_change']['seconds']:.2f} s"
    return _measures(("The slowest lesson's answer to a change, on the server", slowest))


def _classroom(figures: dict) -> dict[str, Rows]:
    return _measures(
        (
            "Visitors who finish an example and see its results",
            "{saw_results} of {visitors}".format(**figures),
        ),
        ("Errors", len(figures["errors"])),
        ("The server's peak memory", f"{figures['server_peak_mb']} MB"),
    )


_ROWS = {
    rows.__name__.lstrip("_"): rows
    for rows in (_synthetic_study, _reader, _startup, _dashboard_speed, _lessons, _classroom)
}

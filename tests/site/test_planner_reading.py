"""The planner reads a pilot as people really paste it, or asks, or says why not."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from tests.site.pilot_reader import open_reader

X = [1.5, -0.25, 30.0, 4.125]
WITH_COMMAS = ["1,5", "-0,25", "30", "4,125"]


@pytest.fixture(scope="module")
def read(browser, address):
    return open_reader(browser, address)


def assert_all(read, cases, values):
    """Each case is a text, or a text and the answers to exactly its questions."""
    wrong = [
        (str(case)[:200], str(found)[:300])
        for case, found in zip(cases, read(cases), strict=True)
        if found.get("values") != list(values) or found["clicks"]
    ]
    assert not wrong, "\n".join(map(str, wrong))


def lines(*rows):
    return "\n".join(map(str, rows))


def test_columns_and_tables(read):
    cases = [
        "\ufeffloss\r\n1.5\r\n-0.25\r\n30\r\n4.125\r\n\r\n",
        "loss\r\r\n1.5\r\r\n-0.25\r\r\n30\r\r\n4.125",
        "Results for 2024\n\ntime, in s\n +1.5 \n−.25\n3.0D+01\n4125e-3",
        "# by savetxt\n1.5\r-0.25\r30\r4.125",
        "1.5, -0.25, 30, 4.125",
        "x\n1.5 -0.25 30 4.125",
        "\n".join(WITH_COMMAS),
        "\n".join(["x", *WITH_COMMAS]),
        "\n".join(f'"{x}"' for x in WITH_COMMAS),
        " ".join(WITH_COMMAS),
        "sep=;\nrun;x\n" + "\n".join(f"{i};{x}" for i, x in enumerate(WITH_COMMAS)),
        'name,x\n"a, b",1.5\nc,-0.25\nd,30\n"e ""f"", g",4.125',
        "| x |\n|---|\n| 1.5 |\n| -0.25 |\n| 30 |\n| 4.125 |",
        "150%\n-25%\n3,000%\n412.5 %",
        "$1.50\n-$0.25\n$30\n$4.125",
        ("a\tb\t\n7\t1.5\t\n3\t-0.25\t\n2\t30\t\n9\t4.125\t", "“b”"),
        ("1.5 -0.25 30\n4.125", "Every cell"),
        ("id,x\na,1.5\nb,-0.25\nc,30\nd,4.125\nTotal,35.375", "Leave out 1"),
        "```\nx\n\uff11\uff0e\uff15\n$-0.25\n30\n4.125\n```",
        lines("[m/s]", *X),
        lines("4-element Vector{Float64}:", *(f" {x}" for x in X)),
        lines(*(f"loss={x}" for x in X)),
        lines("run,x", *(f"#{i},{x}" for i, x in enumerate(X))),
        str(dict(enumerate(X))),
        str([{"run": i, "x": x} for i, x in enumerate(X)]),
        lines("run  mean loss", *(f"{i:<5}{x}" for i, x in enumerate(X))),
        "(ms)\n1.5\n-0.25\n30\n4.125",
        "150 %\n-25 %\n3000 %\n412.5 %",
        ("run,x\n1,ERROR\n2,1.5\n3,-0.25\n4,30\n5,4.125", "Leave out 1"),
        "T\n1.5\n-0.25\n30\n4.125",
        ", ".join(WITH_COMMAS),
        ("a\t\n1.5\t2\n-0.25\t1\n30\t7\n4.125\t0", "“a”"),
        ("1.5, -0.25,\n30, 4.125,", "Every cell"),
        "   | b |\n1. | 1.5 |\n2. | -.25 |\n3. | 30 |\n4. | 4.125 |",
        ("m,x\na,1.5\nb,7\na,-0.25\nb,8\na,30\nb,NA\na,4.125", "Only “a”"),
        ("m,x\na,1.5\nb,-0.25\na,30\nb,4.125", "Use all"),
        ("95% limit\n1.5\n-0.25\n30\n4.125", "A heading"),
        ("x\n1.5\nNA\n-0.25\n#N/A\n30\nnan\n4.125\n#DIV/0!", "Leave out 4"),
    ]
    assert_all(read, cases, X)


def test_what_numpy_and_pandas_print_and_save(read):
    values = np.random.default_rng(1).normal(size=40).round(4)
    series = pd.Series(values, name="loss")
    shuffled = series.set_axis(np.arange(40)[::-1] * 3)
    cases = [
        *(show(x) for show in (str, repr) for x in (values, values[:, None])),
        *map(repr, [list(values), tuple(values.tolist()), series]),
        (repr(shuffled), "column 2"),
        f"x = {values.tolist()}",
        f">>> x\nOut[3]: {values.tolist()}",
        repr(shuffled.rename_axis("run")),
        repr(series.to_frame()),
        repr(pd.DataFrame(values)),
        repr(pd.DataFrame({"method": "a", "loss": values})),
        shuffled.to_csv(),
        series.to_csv(sep=";", decimal=","),
        series.to_csv(index=False, decimal=","),
        series.to_json(orient="values"),
        pd.Series(values).to_csv(),
        (pd.Series(values).to_csv(index=False), "A heading"),
        (repr(np.c_[values + 1, values]), "column 2"),
    ]
    assert_all(read, cases, values.tolist())


def test_what_r_prints_and_saves(read, r):
    printed = r(
        """x <- (1:40 * 37) %% 41 / 8 - 2
        for (show in c(print, dput, write.csv, write.csv2, write.table, cat)) {
          show(x)
          cat("\n@")
        }
        print(data.frame(x)); cat("@"); print(matrix(x)); cat("@")
        print(as.list(x)); cat("@")
        for (labels in list("x", "(Intercept)", "95%", 1:40)) {
          print(setNames(x, rep_len(labels, 40)))
          cat("@")
        }
        for (value in x) print(value)
        cat("@"); options(max.print = 10); print(x)"""
    )
    *cases, cut = printed.split("@")
    assert_all(read, cases, [i * 37 % 41 / 8 - 2 for i in range(1, 41)])
    assert "cut short" in read([cut])[0]["doubt"]


def test_what_r_prints_after_a_vector_is_not_pooled_with_it(read, r):
    printed = r(
        """x <- (1:40 * 37) %% 41 / 8
        print(x); cat("> @"); print(x); print(sd(x)); cat("@")
        print(x); print(x[1:9]); cat("@"); print(structure(x, seed = 42)); cat("@")
        print(x); cat("Warning message:\\nIn sqrt(v) : NaNs produced\\n@")
        for (i in 1:40) { print(x[i]); if (i == 3) cat("Error: singular\\n") }"""
    )
    prompt, *followed, failed = printed.split("@")
    cases = [prompt, *followed, (failed, "Leave out")]
    assert_all(read, cases, [i * 37 % 41 / 8 for i in range(1, 41)])


def test_logs_and_long_rows(read):
    x = np.random.default_rng(1).normal(size=30).round(4)
    forms = ["2026-03-04 10:{i:02}:11,532 INFO run={i} x={x}", "[seed {i}] x = {x}"]
    cases = [lines(*(f.format(i=i, x=v) for i, v in enumerate(x))) for f in forms]
    rows = [" ".join(map(str, row)) for row in x.reshape(2, 15)]
    assert_all(read, [*cases, (lines(*rows), "Every cell")], x)


def test_truth_values(read):
    cases = [
        "> hits\n[1]  TRUE FALSE\n[3]  TRUE",
        "covered\nTrue\nFalse\nTrue",
        "[np.True_, np.False_, np.True_]",
        "c(T, F, T)",
        '"","x"\n"1",TRUE\n"2",FALSE\n"3",TRUE',
        "1\n0\n1",
        "1,0,1",
    ]
    assert_all(read, cases, [1, 0, 1])


def test_thousands_are_asked_about_only_where_they_could_be_decimals(read):
    cases = [
        ("1,234\n12,500\n987", "Thousands"),
        ("x\n1,234\n12,500\n987", "Thousands"),
        ("1.234\n12.500\n987", "Thousands"),
        "x\n1 234\n12 500\n987",
        "1\u202f234\n12\u00a0500\n987",
        "1,234.0\n12,500\n987",
        "1.234,0\n12.500\n987",
        "1'234\n12'500\n987",
    ]
    assert_all(read, cases, [1234, 12500, 987])
    from_r = ["    x\n1 494\n2 498\n3 462", "     x\n17 494\n30 498\n41 462"]
    assert_all(read, from_r, [494, 498, 462])
    cases = [("1.234\n12.500", "Decimals"), ("1,234\n12,500", "One number", "Decimals")]
    assert_all(read, cases, [1.234, 12.5])
    assert_all(read, [("1,5\n2,7\n3,1", "A row"), "1, 5\n2, 7\n3, 1"], [5, 7, 1])


def test_nothing_is_dropped_or_misread_in_silence(read):
    cases = {
        repr(np.arange(2000.0)): "cut short",
        repr(pd.Series(np.arange(100.0))): "cut short",
        repr(pd.DataFrame({"a": range(100)})): "cut short",
        "x\n<dbl>\n1 0.5\n2 0.7\n# i 990 more rows": "cut short",
        "[1] 1 2 3\n[7] 7 8": "line [4] is missing",
        "[1, 2, 3": "outside the brackets",
        "[1, 2, 3] and 4": "outside the brackets",
        "x\n1\n2\noops\n3": "Row 4, “oops”, is not a finite number",
        "1.5\n2,5\n3.5\n4.5": "a different decimal mark",
        "1\nInf\n2": "not a finite number",
        "1\n1e999\n2": "too large",
        "1\n>100\n2": "not a finite number",
        "1\n0x10\n2": "not a finite number",
        "5%\n0.07\n6%": "unit",
        "TRUE\n0.5\nFALSE": "true or false",
        "1.2x\n3\n4": "a heading or a result",
        "a,b\nu,1.5\nv,\nw,2.5": "Row 3",
        "a,b\nu,1.5\nv,2,5\nw,2.5": "Row 3, “v 2 5”, does not fit the columns",
        'a,b\nu,1.5\n"v,2.5\nz,3.5': "do not pair up",
        "id,x\n1,5,5\n2,7,25\n3,1,5": "does not fit the columns",
        "[1,,3]": "Row 2",
        "m,x\nu,\nu,1.5\nu,2.7\nu,3.1": "Row 2",
        "a;b\nu;1.234\nv;2.345": "What does the point in 1.234 mean",
        "12.3 ms\n1.1 s\n11.8 ms\n12.0 ms": "“1.1 s”, has a different unit",
        "ans =\n\n   1.0e+03 *\n\n    1.2340\n    0.5670": "common factor",
        "x\n7": "at least two",
        "just\nsome\nmore\nwords": "no numbers",
        "1:23\n2:05\n1:59\n1:40": "no numbers",
        "PK\x03\x04\0\0": "No values could be read from that file as an .xlsx workbook",
        "\xd0\xcf\0\0": "neither text nor",
        "1\n" * 2_000_200: "over 2,000,000",
    }
    wrong = [
        (text[:80], found)
        for (text, said), found in zip(cases.items(), read(cases), strict=True)
        if said not in found.get("doubt", "")
    ]
    assert not wrong, "\n".join(map(str, wrong))


def test_it_says_what_it_did(read):
    text = "Title\nrun;cost\n1;5,5%\n\n2;NA\n3;7%\n4;8%"
    (found,) = read([(text, "Leave out")])
    assert found["values"] == [0.055, 0.07, 0.08]
    for part in ["3 values of “cost”", "1 empty row", "5% is", "failed run, in row 5"]:
        assert part in found["said"]


def test_any_unit_or_currency_may_stand_around_a_number(read):
    costs = [700.64, -299.36, 1890, 0]
    excel = 'run,cost\r\n1,£700.64\r\n2,-£299.36\r\n3,"£1,890.00"\r\n4,£0.00'
    cases = [
        excel.encode("cp1252"),
        excel.encode("utf-16"),
        "Coût\n700,64 €\n-299,36 €\n1\xa0890,00 €\n0,00 €".encode("cp1252"),
        lines("700,64 kr", "−299,36 kr", "1 890,00 kr", "0,00 kr"),
        lines("pris", "kr. 700,64", "kr. -299,36", "kr. 1.890,00", "kr. 0,00"),
        lines("¥700.64", "-¥299.36", "¥1,890", "¥0"),
        lines("R$ 700,64", "-R$ 299,36", "R$ 1.890,00", "R$ 0,00"),
        lines("CHF 700.64", "CHF-299.36", "CHF 1’890.00", "CHF 0.00"),
        lines("₹700.64", "299.36-", "₹1,890", "0"),
        lines("speed", "700.64 km/h", "-299.36 km/h", "1890 km/h", "0 km/h"),
        (lines("$700.64", "($299.36)", "$1,890.00", "-"), "Zero"),
        (lines(" $700.64 ", " $(299.36)", " $1,890.00 ", " $-   "), "Zero"),
        'note,cost\n"two\nlines",700.64\nb,-299.36\n"c, d",1890\ne,0',
    ]
    assert_all(read, cases, costs)
    german = lines("Kosten", "701 €", "963 €", "1.890 €", "1.264 €")
    assert "the point in 1.890" in read([german])[0]["doubt"]
    assert_all(read, [(german, "Thousands")], [701, 963, 1890, 1264])
    assert_all(read, [(lines("ok", "WAHR", "FALSCH", "WAHR"), "WAHR")], [1, 0, 1])


def test_a_printed_tables_names_may_hold_spaces(read):
    numbers = np.random.default_rng(1).random((12, 3)).round(4)
    cases = []
    for names in (["bias", "mse", "run time"], ["mean abs bias", "mse", "t"]):
        frame = pd.DataFrame(numbers, columns=names)
        labelled = frame.assign(model=[f"model {chr(97 + i)}" for i in range(12)])
        prints = [repr(frame), repr(frame).lstrip(), frame.to_string(index=False)]
        prints += [repr(frame.rename_axis("run")), repr(labelled.set_index("model"))]
        cases += [(text, "“mse”") for text in [*prints, repr(labelled)]]
    assert_all(read, cases, numbers[:, 1])
    assert_all(read, [(repr(frame.rename_axis("run")), "“t”")], numbers[:, 2])
    nested = frame.assign(a="u", b=range(12)).set_index(["a", "b"])
    assert "of “t”" in read([(repr(nested), "“t”")])[0]["said"]


def test_totals_are_asked_about_in_any_language(read):
    x = np.random.default_rng(1).normal(50, 9, 200).round(2)
    figures = [f"{figure:.2f}" for figure in (x.sum(), x.mean(), x.std())]
    cases = [(lines("cost", *x, *figures), "Leave out 3")]
    for labels in (
        ["Total", "Mean", "Standard deviation"],
        ["合計", "平均", "標準偏差"],
    ):
        for form in ["{i}\t{x}", "run {i};{x}", "{x},{i}", "A,{i},{x}"]:
            rows = [form.format(i=i, x=value) for i, value in enumerate(x)]
            ends = [form.format(i=i, x=v) for i, v in zip(labels, figures, strict=True)]
            cases += [(lines(*rows, *ends), "Leave out 3")]
        blank = [f"\t{value}" for value in x]
        cases += [(lines(*blank, "", f"{labels[1]}\t{figures[1]}"), "Leave out 1")]
    rows = [f"{i},{value}" for i, value in enumerate(x)]
    cases += [(lines(*rows[:99], "Suma,7", *rows[99:], "Suma,8"), "Leave out 2")]
    assert_all(read, cases, x)


def test_a_heading_that_is_a_number_is_asked_about(read):
    counts = np.random.default_rng(1).poisson(500, 60)
    series = [pd.Series(counts), pd.Series(counts, name=2024)]
    assert_all(read, [(x.to_csv(index=False), "A heading") for x in series], counts)
    assert_all(read, [lines(*counts)], counts)
    small = counts % 3
    unnamed = [pd.Series(small), pd.DataFrame(np.c_[counts, small])]
    lone, pair = (x.to_csv(index=False, sep=";") for x in unnamed)
    assert_all(read, [(lone, "A heading"), (pair, "column 2", "A heading")], small)
    assert_all(read, [str([0, *small.tolist()])], [0, *small])


def test_titles_are_no_results_and_blocks_are_asked_about(read):
    x = np.random.default_rng(1).normal(50, 9, 20).round(2)
    coda = ["Markov Chain Monte Carlo (MCMC) output:", "Start = 1001", "End = 1020"]
    cases = [
        lines(*coda, "         mu", *(f"[{i},] {v}" for i, v in enumerate(x, 1))),
        lines("Time Series:", "Start = 1", " ".join(map(str, ["[1]", *x]))),
        (lines(2026, "cost", *x), "A heading", "Leave out 1"),
        (lines(*x, "", np.median(x), x.max()), "Leave out 1", "Only rows 1-20"),
        (lines(*x + 7, "", *x), "Only rows 22-41"),
    ]
    assert_all(read, cases, x)


def test_a_label_given_once_holds_for_the_rows_below(read):
    x = np.random.default_rng(1).normal(size=24).round(4)
    index = pd.MultiIndex.from_product([["ols", "ridge"], range(12)], names=["m", "i"])
    frame = pd.DataFrame({"error": x}, index)
    merged = [f"{'' if i else m}\t{i}\t{v}" for (m, i), v in frame.error.items()]
    texts = [repr(frame), repr(frame.error), lines("m\ti\terror", *merged)]
    assert_all(read, [(text, "Only “ridge”") for text in texts], x[12:])


def test_shuffled_scenarios_of_unequal_sizes_are_not_pooled(read):
    rng = np.random.default_rng(1)
    x, n = (
        rng.normal(size=200).round(4),
        rng.choice([20, 50, 99], 200, p=[0.6, 0.2, 0.2]),
    )
    tables = [{"n": n, "x": x}, {"x": x, "n": n}, {"arm": 50 * (n == 50), "x": x}]
    cases = [(pd.DataFrame(t).to_csv(), "“x”", "Only “50”") for t in tables]
    arms = pd.DataFrame({"arm": 1 * (n == 50), "x": x})
    cases += [(t.to_csv(), "“x”", "“1”") for t in (arms, arms[["x", "arm"]])]
    uneven = pd.DataFrame({"x": x, "n": np.where(n == 50, 50, [9] + [20] * 199)})
    cases += [(uneven.to_csv(), "“x”", "Only “50”")]
    assert_all(read, cases, x[n == 50])


def test_rs_summaries_and_wide_frames_are_named(read, r):
    printed = r(
        """x <- (1:40 * 37) %% 41 / 8
        print(quantile(x)); cat("@"); print(summary(x)); cat("@")
        print(data.frame(matrix(sqrt(1:120), 10))); cat("@")
        print(matrix(sqrt(1:120), 10))"""
    )
    cases = [*printed.split("@"), repr(pd.Series(np.arange(9) ** 2).describe())]
    causes = ["summary", "summary", "in blocks", "in blocks", "summary"]
    for found, cause in zip(read(cases), causes, strict=True):
        assert cause in found.get("doubt", ""), found


def test_numpys_type_may_wrap_onto_its_own_line(read):
    x = np.arange(1, 31, dtype=np.float32) / 4
    with np.printoptions(linewidth=70):
        assert "\n      dtype=float32)" in repr(x)
        assert_all(read, [repr(x), f"tensor({x.tolist()}, device='cuda:0')"], x)


def test_stans_warm_up_is_left_out_and_can_be_put_back(read):
    rng = np.random.default_rng(1)
    mu = rng.normal(5, 1, 60).round(4)
    rows = [f"{-rng.random():.5f},{0.7 if i > 19 else i},{x}" for i, x in enumerate(mu)]
    top = ["# method = sample", "#   save_warmup = true", "lp__,stepsize__,mu"]
    middle = ["# Adaptation terminated", "# Step size = 0.7", "# 1.0, 0.5"]
    end = ["#", "#  Elapsed Time: 0.03 seconds (Warm-up)"]
    text = lines(*top, *rows[:20], *middle, *rows[20:], *end)
    without = lines(*top, *middle, *rows[20:], *end)
    assert_all(read, [(text, "“mu”"), (without, "“mu”")], mu[20:])
    said = [found["said"] for found in read([(text, "“mu”"), (without, "“mu”")])]
    assert ["warm-up" in each for each in said] == [True, False]
    assert_all(read, [(text, {"column": 2, "rows": ""})], mu)
    assert "several Stan runs" in read([lines(text, text)])[0]["doubt"]


def test_scenarios_are_not_pooled_and_any_column_can_be_chosen(read):
    x = np.random.default_rng(1).normal(size=(30, 70)).round(4)
    long = pd.DataFrame({"n": np.repeat([20, 50, 100], 30), "x": x[:, :3].T.ravel()})
    counted = long.assign(rep=np.tile(range(1, 31), 3))
    jags = [f"{1001 + i % 30}  {value}" for i, value in enumerate(long.x)]
    two = pd.concat([long.assign(method="a", x=0.5), long.assign(method="b")])
    cases = [
        (long.to_csv(index=False), "Only “50”"),
        (counted.to_csv(index=False), "Only “50”"),
        (counted.sort_values(["rep", "n"]).to_csv(index=False), "“x”", "Only “50”"),
        (long.drop(range(9)).to_csv(index=False), "Only “50”"),
        (two.to_csv(index=False), "“x”", "Only “50”", "Only “b”"),
        (lines(*jags), "Only rows 31-60"),
        (pd.DataFrame(x[:, ::-1]).add_prefix("v").to_csv(), {"column": 69}),
    ]
    assert_all(read, cases, x[:, 1])


def test_one_answer_pools_every_column_of_outcomes_beside_the_results(read):
    rng = np.random.default_rng(1)
    x = rng.normal(size=300).round(4)
    table = {"x": x, "covered": x > 0, "steps": rng.poisson(4, 300), "model": "m1"}
    assert_all(read, [(pd.DataFrame(table).to_csv(), "“x”", "Use all")], x)


def workbook(**sheets):
    """Write the least that makes an .xlsx file, with one column on each sheet."""
    space = "http://schemas.openxmlformats.org/"
    main = f'xmlns="{space}spreadsheetml/2006/main"'
    links = f"{space}officeDocument/2006/relationships"
    file, names, targets = io.BytesIO(), "", ""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for i, (name, column) in enumerate(sheets.items(), 1):
            names += f'<sheet name="{name}" sheetId="{i}" r:id="r{i}"/>'
            targets += f'<Relationship Id="r{i}" Type="{links}/worksheet" '
            targets += f'Target="worksheets/sheet{i}.xml"/>'
            rows = "".join(
                f'<row r="{k}"><c r="A{k}" t="{"str" if isinstance(x, str) else "n"}">'
                f"<v>{x}</v></c></row>"
                for k, x in enumerate(column, 1)
            )
            sheet = f"<worksheet {main}><sheetData>{rows}</sheetData></worksheet>"
            archive.writestr(f"xl/worksheets/sheet{i}.xml", sheet)
        book = f'<workbook {main} xmlns:r="{links}"><sheets>{names}</sheets></workbook>'
        archive.writestr("xl/workbook.xml", book)
        relations = f'<Relationships xmlns="{space}package/2006/relationships">'
        archive.writestr(
            "xl/_rels/workbook.xml.rels", f"{relations}{targets}</Relationships>"
        )
    return file.getvalue()


def test_a_workbook(read):
    column = ["cost", 701, 1.891, 1.264]
    cases = [workbook(runs=column), (workbook(notes=["a", 1], runs=column), "runs")]
    cases += [(workbook(runs=["cost", "701", "1.891", "1.264"]), "Decimals")]
    assert_all(read, cases, column[1:])

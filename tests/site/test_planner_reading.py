"""The planner reads a pilot as people really paste it, or asks, or says why not."""

import numpy as np
import pandas as pd
import pytest

READ = """async ([url, cases]) => {
    const { readColumn } = await import(url);
    return cases.map(([text, ...clicks]) => {
        for (const choices = {}; ; ) {
            try {
                const { values, notes } = readColumn(text, choices);
                return { values: [...values], said: notes.join(" "), unused: clicks };
            } catch ({ name, message, key, options = {} }) {
                const click = clicks.shift();
                const label = Object.keys(options).find((x) => x.includes(click));
                if (!label) return { said: `${name}: ${message}` };
                choices[key] = options[label];
            }
        }
    });
}"""
X = [1.5, -0.25, 30.0, 4.125]
WITH_COMMAS = ["1,5", "-0,25", "30", "4,125"]


@pytest.fixture(scope="module")
def read(browser, address):
    page, url = browser.new_page(), f"{address}assets/js/planner/reading/column.js"
    page.goto(url)
    return lambda cases: page.evaluate(
        READ, [url, [[x] if isinstance(x, str) else list(x) for x in cases]]
    )


def assert_all(read, cases, values):
    """Each case is a text, or a text and the answers to exactly its questions."""
    for case, found in zip(cases, read(cases), strict=True):
        assert found.get("values") == values and not found["unused"], (case, found)


def test_columns_and_tables(read):
    cases = [
        "\ufeffloss\r\n1.5\r\n\r\n-0.25\r\n30\r\n4.125\r\n\r\n",
        "Results for 2024\n\ntime, in s\n +1.5 \n−.25\n3.0D+01\n4125e-3",
        "# by savetxt\n1.5\r-0.25\r30\r4.125",
        "1.5, -0.25, 30, 4.125",
        "x\n1.5 -0.25 30 4.125",
        "\n".join(WITH_COMMAS),
        "\n".join(["x", *WITH_COMMAS]),
        "\n".join(f'"{x}"' for x in WITH_COMMAS),
        " ".join(WITH_COMMAS),
        "sep=;\nrun;x\n" + "\n".join(f"{i};{x}" for i, x in enumerate(WITH_COMMAS)),
        'name,x\n"a, b",1.5\nc,-0.25\n,\nd,30\n"e ""f"", g",4.125',
        "| x |\n|---|\n| 1.5 |\n| -0.25 |\n| 30 |\n| 4.125 |",
        "150%\n-25%\n3,000%\n412.5 %",
        "$1.50\n-$0.25\n$30\n$4.125",
        ("a\tb\t\n7\t1.5\t\n\t-0.25\t\n2\t30\t\n9\t4.125\t", "“b”"),
        ("1.5 -0.25 30\n4.125", "All of them"),
        ("id,2024\na,1.5\nb,-0.25\nc,30\nd,4.125\nTotal,35.375", "heading", "summary"),
        "```\nx\n\uff11\uff0e\uff15\n$-0.25\n30\n4.125\n```",
        "(ms)\n1.5\n-0.25\n30\n4.125",
        "150 %\n-25 %\n3000 %\n412.5 %",
        "t\n1.5\n-0.25\n30\n4.125",
        ("T\n1.5\n-0.25\n30\n4.125", "A heading"),
        (", ".join(WITH_COMMAS), "One number"),
        ("a\t\n1.5\t2\n-0.25\t1\n30\t7\n4.125\t0", "“a”"),
        ("1.5, -0.25,\n30, 4.125,", "All of them"),
        "   | b |\n1. | 1.5 |\n2. | -.25 |\n3. | 30 |\n4. | 4.125 |",
        ("m,x\na,1.5\nb,7\na,-0.25\nb,8\na,30\nb,NA\na,4.125", "Only “a”"),
        ("m,x\na,1.5\nb,-0.25\na,30\nb,4.125", "together"),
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
        *map(repr, [list(values), tuple(values.tolist()), series, shuffled]),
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
    assert "cut short" in read([cut])[0]["said"]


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
        ("1,234\n12,500\n987", "thousands"),
        ("x\n1,234\n12,500\n987", "thousands"),
        ("1.234\n12.500\n987", "thousands"),
        ("x\n1 234\n12 500\n987", "One number"),
        "1\u202f234\n12\u00a0500\n987",
        "1,234.0\n12,500\n987",
        "1.234,0\n12.500\n987",
        "1'234\n12'500\n987",
    ]
    assert_all(read, cases, [1234, 12500, 987])
    cases = ["1.234\n12.500", ("1,234\n12,500", "One number", "decimal comma")]
    assert_all(read, cases, [1.234, 12.5])
    assert_all(read, [("1,5\n2,7\n3,1", "A row"), "1, 5\n2, 7\n3, 1"], [5, 7, 1])


def test_nothing_is_dropped_or_misread_in_silence(read):
    cases = {
        repr(np.arange(2000.0)): "cut short",
        repr(pd.Series(np.arange(100.0))): "cut short",
        repr(pd.DataFrame({"a": range(100)})): "cut short",
        "x\n<dbl>\n1 0.5\n2 0.7\n# i 990 more rows": "cut short",
        "[1] 1 2 3\n[7] 7 8": "should start with [4]",
        "[1, 2, 3": "bracket is missing",
        "[1, 2, 3] and 4": "outside it",
        "x\n1\n2\noops\n3": "“oops” on line 4 is not a number",
        "1.5\n2,5\n3.5\n4.5": "mixed",
        "1\nInf\n2": "infinite",
        "1\n1e999\n2": "too large",
        "1\n>100\n2": "not a number",
        "1\n0x10\n2": "not a number",
        "5%\n0.07\n6%": "% sign",
        "TRUE\n0.5\nFALSE": "true or false",
        "1.2x\n3\n4": "a heading?",
        "a,b\nu,1.5\nv,\nw,2.5": "gap on line 3",
        "a,b\nu,1.5\nv,2,5\nw,2.5": "Line 3 has 3 cells",
        "x\nabout 12\n1\n2": "a heading?",
        'a,b\n"u\nv",1.5\nw,2.5\nz,3.5': "do not close",
        "[1,,3]": "1 missing",
        "a;b\nu;1.234\nv;2.345": "What is the point",
        "12.3 ms\n1.1 s\n11.8 ms\n12.0 ms": "2 groups",
        "ans =\n\n   1.0e+03 *\n\n    1.2340\n    0.5670": "common factor",
        "x\n7": "at least two",
        "some\nwords": "no numbers",
        "PK\x03\x04\0\0": "not plain text",
        "1\n" * 2_000_200: "over 2,000,000",
    }
    for found, said in zip(read(cases), cases.values(), strict=True):
        assert found["said"].startswith("Error") and said in found["said"], found


def test_it_says_what_it_did(read):
    (found,) = read([("Title\nrun;cost\n1;5,5%\n\n2;NA\n3;7%\n4;8%", "Leave out")])
    assert found["values"] == [0.055, 0.07, 0.08]
    for part in ["Title", "1 blank", "“run”", "“cost”", "decimals", "5% is", "missing"]:
        assert part in found["said"]

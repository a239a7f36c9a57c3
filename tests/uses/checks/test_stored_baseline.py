"""Teams commit their baselines, so every release must give this one the same meaning.

Never edit the sample, or the code that it was made from. A new format gets a sample of its own.
"""

import json
import shutil
from pathlib import Path

SAMPLE = Path(__file__).with_name("baseline-format-1.json")
CODE = """
    namespace Shop;
    struct Tally { int n; public void Add() => n++; }
    class Cart<T>
    {
        int reads;
        object items;
        readonly Tally tally;
        object Known() => items;
        [Pure] object Items() => items ??= new();
        [Pure] int Peek(T[] all) => ++reads;
        void Tidy(string name) { name.Trim();
            name.Trim(); }
        void Audit() => System.Diagnostics.Debug.Assert(++reads > 0, "read");
        int Next => ++reads;
        void Count() => tally.Add();
        static int Tax(int net) => net / 5;
    }
"""


def checked(run):
    return json.loads(run("check", "--static-only", "--format", "json", "--baseline", SAMPLE).out)


def test_it_still_excuses_every_finding_that_it_holds(write, run):
    write("a.cs", CODE)
    assert checked(run)["summary"] == {"warnings": 0, "notes": 0, "baselined": 7, "ignored": 0}


def test_it_still_admits_nothing_new(write, run):
    worse = CODE.replace("??=", "=").replace("net / 5", "System.Console.Read()")
    write("a.cs", worse.replace("name.Trim(); }", "name.Trim();\nname.Trim(); }"))
    assert [each["rule"] for each in checked(run)["findings"]] == ["PUR001", "PUR002", "PUR006"]


def test_an_update_keeps_its_entries(write, run, folder):
    write("a.cs", CODE)
    copy = shutil.copy(SAMPLE, folder / "purity-baseline.json")
    assert run("check", "--static-only", "--update-baseline").code == 0
    old, new = (json.loads(each.read_text()) for each in (SAMPLE, copy))
    assert new["findings"] == old["findings"]
    assert set(new["pure"]) >= set(old["pure"])

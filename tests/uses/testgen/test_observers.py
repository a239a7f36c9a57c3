"""Which members are observers. Each that should be one says so in a comment."""

import json
import re

from purity._project.settings.model import ForestChoice, Settings
from purity._scan.scanning import run_scan
from purity._uses.exports.observers import as_json, as_list, observers

SOURCE = """
using System;
public enum Size { Small }
public record Point(int X); // Point.get_X Point.GetHashCode
public class Shape
{
    static int made;
    static readonly int Most = 3;
    int reads;
    string label;
    public Shape() => made++;
    public Size Size { get; set; } // Shape.get_Size
    public static int Limit => Most; // Shape.get_Limit
    public decimal Area() => Most * reads; // Shape.Area
    public string Label => label ??= "shape"; // Shape.get_Label
    public virtual int Corners => 0; // Shape.get_Corners
    public virtual int Sides => 0;
    public int Secret { private get; set; }
    [Obsolete] public int Old => 1;
    internal int Inner => 1;
    public int Read() => ++reads;
    public int Made => made;
    public int Year => DateTime.Now.Year;
    public string Text => Area().ToString();
    public int Hash => "shape".GetHashCode();
    public int Scaled(int factor) => factor;
    public int Generic<T>() => 1;
    public int[] Array => [];
    public int Native => Call();
    static extern int Call();
}
public class Square : Shape
{
    int asked;
    public override int Corners => 4; // Square.get_Corners
    public override int Sides => ++asked;
}
public class Box<T>(T item) { public override string ToString() => item.ToString(); }
class Hidden { public int One => 1; public class Nested { public int Two => 2; } }
"""


def observed(folder, source, forest=None):
    (folder / "Code.cs").write_text(source)
    return observers(run_scan(folder, Settings(), forest))


def test_observers_are_public_pure_repeatable_and_primitive(tmp_path):
    expected = " ".join(re.findall("// (.*)", SOURCE)).split()
    assert as_list(observed(tmp_path, SOURCE)).split() == sorted(f"M:{each}" for each in expected)


def test_a_type_lists_those_that_it_inherits(tmp_path):
    square = next(each for each in observed(tmp_path, SOURCE) if each.type == "Square")
    assert [each.name for each in square.observers] == ["Corners", "Size", "Area", "Label"]


def test_a_predicted_observer_has_its_basis_and_confidence(tmp_path):
    source = "public class Order { Lib.Lines lines; public bool IsEmpty => lines.IsEmpty; }"
    assert not observed(tmp_path, source)
    document = json.loads(as_json(observed(tmp_path, source, ForestChoice(None, 0.5))))
    [observer] = document["types"][0].pop("observers")
    assert document == {"format": 1, "types": [{"type": "Order", "project": "(no project)"}]}
    assert 0.5 <= observer.pop("confidence") < 1
    assert observer == {
        "id": "M:Order.get_IsEmpty",
        "name": "IsEmpty",
        "kind": "property",
        "static": False,
        "returns": "System.Boolean",
        "basis": "predicted",
    }

"""What a release stored must open in every later one. Add samples here; never change one."""

import shutil
from pathlib import Path

import purity

HERE = Path(__file__).parent


def test_a_forest_of_format_1(tmp_path):
    """It names every metric of its day, and its one tree splits on `returns_value`."""
    (tmp_path / "A.cs").write_text("class A { int F() => Gone.Get(); void G() => Gone.Put(); }")
    methods = purity.scan(tmp_path, model=HERE / "forest-1").methods
    found = [(each.verdict, each.pure_probability) for each in methods]
    assert found == [("pure", 0.875), ("impure", 0.125)]


def test_settings_of_format_1(tmp_path):
    shutil.copy(HERE / "settings-1.toml", tmp_path / "purity.toml")
    (tmp_path / "Form.Designer.cs").write_text("class Form { void Excluded() { } }")
    (tmp_path / "A.cs").write_text("""class A {
        int Declared() => Gone.Get();
        void DeclaredIo() => Gone.Put();
        void Logs() => System.Diagnostics.Trace.WriteLine("");
        object Clock() => System.DateTime.UtcNow;
        #if SAFE
        void Defined() { }
        #endif
    }""")
    verdicts = [each.verdict for each in purity.scan(tmp_path, static_only=True).methods]
    assert verdicts == ["pure", "impure", "pure", "impure", "pure"]


def test_a_pack_of_format_1(tmp_path):
    shutil.copy(HERE / "pack-1.pack", tmp_path)
    (tmp_path / "purity.toml").write_text('packs = ["pack-1.pack"]')
    (tmp_path / "A.cs").write_text("""using Till; class A {
        bool Typed() => new Drawer { Total = 1 }.Currency == Currency.Yen;
        object Twin(Drawer drawer) => drawer.CloseAsync();
        object Vouched() => new Till.DrawerBuilder().WithLock().WithBell();
        void Chained(DrawerBuilder builder) => builder.Build().Open();
    }""")
    verdicts = [method.verdict for method in purity.scan(tmp_path, static_only=True).methods]
    assert verdicts == ["pure", "impure", "pure", "impure"]

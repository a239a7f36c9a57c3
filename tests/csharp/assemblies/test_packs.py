"""A restore settles more than a pack alone, and contradicts only its wildcards."""

import purity

LIBRARY = """namespace Acme {
    public interface IClock { long Now(); }
    public class Noisy : IClock { public long Now() { System.Console.Beep(); return 0; } }
    public static class Maths {
        static int calls;
        public static int Twice(int number) { calls++; return 2 * number; }
        public static void Fill(this int[] cells) { }
        public static int Half(int number) => number / 2;
        public static void Send() { }
        public static int Next() => calls++;
        public static int Named() => calls++;
        public static string Write(object subject) => null;
    }
}"""
PACK = """format 1
[interface Acme.IClock]
long Now() => nondeterministic:clock
[static class Acme.Maths]
int Twice(int n, bool isChecked = false) => pure
void Fill(this int[] target) => writes target
string Write(object value) => serializes value
Send : io:network
Named Nex* : vouched
"""
CODE = """using Acme;
class C {
    int reads;
    public int Reads => reads++;
    int Replaced() => Maths.Twice(1);
    void Renamed(int[] cells) => cells.Fill();
    long Contract(IClock clock) => clock.Now();
    void Added() => Maths.Send();
    string Getter() => Maths.Write(this);
    int Vouched() => Maths.Named();
    int Corrected() => Maths.Next();
    int Settled() => Maths.Half(2);
}"""


def test_a_pack_stands_above_the_assembly(tmp_path, compile_library):
    folder = tmp_path / "app"
    folder.mkdir()
    (tmp_path / "Acme.cs").write_text(LIBRARY)
    (folder / "A.cs").write_text(CODE)
    (folder / "acme.pack").write_text(PACK)
    (folder / "purity.toml").write_text('packs = ["acme.pack"]')
    dll = compile_library(tmp_path / "Acme.dll", [tmp_path / "Acme.cs"])

    def verdicts(**options):
        return [m.verdict for m in purity.scan(folder, static_only=True, **options).methods]

    agreed = ["impure", "pure", "impure", "pure", "impure", "impure", "pure"]
    assert verdicts() == [*agreed, "pure", "unknown"]
    assert verdicts(reference=dll) == [*agreed, "impure", "pure"]

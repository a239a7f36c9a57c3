using System.Collections.Generic;

class Table
{
    enum Mode { Peek, Take }

    int made;

    int Find(bool create) { if (create) made++; return made; }
    int Early(bool dry) { if (dry) return made; return ++made; }
    int Passed(bool create = false) => Find(create);
    int Short(bool count) => count && ++made > 0 ? 1 : 0;
    int Read(Mode mode) => mode == Mode.Take ? made-- : made;
    int Noted(object why) { if (why != null) made++; return made; }
    int Flipped(bool create) { create = !create; return Find(create); }
    int Either(bool create) { if (create || made > 9) made++; return made; }
    int Turn(bool up) { if (up) made++; else made--; return made; }
    int Bump() => Passed(true);
    int Named(string name) { if (name != null) made++; return made; }

    int A => Find(create: false);
    int B => Early(true);
    int C => Passed();
    int D => Short(false);
    int E => Read(Mode.Peek);
    int F => Noted(null);
    [Pure] int G() => Find(false); // expect PUR001 note a constant argument may switch that off

    int H => Find(create: true); // expect PUR004
    int I => Early(false); // expect PUR004
    int J => Passed(made > 0); // expect PUR004
    int K => Read(Mode.Take); // expect PUR004
    int L => Noted(this); // expect PUR004
    int M => Flipped(false); // expect PUR004
    int N => Either(false); // expect PUR004
    int O => Named(nameof(O)); // expect PUR004
    int Q => Turn(false); // expect PUR004
    int R => Find(false) + Bump(); // expect PUR004
    int P => Find(false) + Find(true); // expect PUR004
}

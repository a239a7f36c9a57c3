namespace Paint;

public class Shell { protected int Depth => 1; }
public class Dial { public int Value; public event Action<Func<int>> Turned; }
public class Loader { public Loader() => System.IO.File.Delete("cache"); }

partial class Main
{
    Func<int> turned = () => 0, idle = () => 0;

    public Main() => InitializeComponent(); // expect impure io
    void OnTurned(Func<int> given) => turned = given;
    void Unwired(Func<int> given) => idle = given;

    int Fields() => Zoom.Value + Angle.Value + Self.Depth; // expect pure
    void Turn() => Zoom.Value++; // expect impure writes-this
    int InTemplate() => Templated.Value; // expect unknown
    int Turned() => turned(); // expect unknown
    int Idle() => idle(); // expect pure
}

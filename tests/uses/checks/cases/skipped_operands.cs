using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Text;

[InterpolatedStringHandler]
struct Line
{
    public Line(int literals, int holes, bool on, out bool wanted) => wanted = on;
    public void AppendLiteral(string text) { }
    public void AppendFormatted(int value) { }
}

[InterpolatedStringHandler]
struct Short(int literals, int holes)
{
    public bool AppendFormatted(int value) => value < 9;
}

[InterpolatedStringHandler]
struct Whole
{
    public Whole(int literals, int holes, out bool wanted) => wanted = true;
    public bool AppendFormatted(int value) => true;
}

partial class Job
{
    int step;

    int Fires(bool verbose, Span<char> buffer)
    {
        Say(verbose, $"step {++step}"); // expect PUR003 a hole in the string for Job.Say has a side effect that vanishes whenever Line skips
        Say(step > 0, $"{Next()}"); // expect PUR003 Job.Next writes Job.step
        var count = 0;
        Say(verbose, $"{count++}"); // expect PUR003 writes count
        Cut($"{step}{++step}"); // expect PUR003 whenever Short skips
        buffer.TryWrite($"{++step}", out _); // expect PUR003
        Debug.Assert(verbose, $"{++step}"); // expect PUR003 without DEBUG
        OnStep(++step); // expect PUR003 while that has no body
        return count;
    }

    void Silent(bool verbose, StringBuilder builder)
    {
        Say(verbose, $"{step + 1}");
        Say(++step > 0, $"{step}");
        Cut($"{++step}{step}");
        Keep($"{++step}{++step}");
        builder.Append($"{++step}");
        OnEnd(++step);
    }

    int Next() => ++step;
    static void Say(bool on, [InterpolatedStringHandlerArgument("on")] Line line) { }
    static void Cut(Short text) { }
    static void Keep(Whole text) { }
    partial void OnStep(int step);
    partial void OnEnd(int step);
    partial void OnEnd(int step) { }
}

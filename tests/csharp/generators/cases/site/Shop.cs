using System;
using Microsoft.AspNetCore.Components;

namespace Shop;

public class Prices
{
    int asked;
    public int Net(int gross) => gross / 2;
    public int Next() => ++asked;
}

public class Rule
{
    public virtual int Apply() => 0;
    public static int Run(Rule rule) => rule.Apply(); // expect impure writes-argument
}

public interface IGauge { int Read(); }

public static class Gauges
{
    public static int Read(IGauge gauge) => gauge.Read(); // expect impure io
}

public class Panel : ComponentBase
{
    protected int Width => 3;
}

public class Row { internal Func<int> Measure = () => 0; }

public static class Rows
{
    public static int Measure(Row row) => row.Measure(); // expect not-pure
}

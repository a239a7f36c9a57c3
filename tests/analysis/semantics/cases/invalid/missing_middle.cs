// A class that is missing may derive from a scanned one, and bring the overrides below it.
using System;
namespace MissingMiddle;

public interface IShape { int Corners(); }
public class Triangle : IShape { public int Corners() => 3; }
public class Shape
{
    public virtual int Area() => 0;
    public virtual int Scale(int by) => by;
    public virtual int Edges => 0;
    public virtual int Calm() => 0;
    public virtual int Other(int n) => n;
}
public sealed class Square : Shape { }

public class Logged : Generated.Polygon
{
    int asked;
    public override int Area() { Console.WriteLine(); return 1; }
    public override int Scale(int by) => asked++;
    public override int Corners() => asked++;
    public override int Calm() => 1;
    public override int Other(string s) => asked++;
}
public class Deeper : Logged { static int n; public override int Edges => n++; }

public static class Calls
{
    public static int Area(Shape shape) => shape.Area(); // expect unknown
    public static int Scale(Shape shape) => shape.Scale(2); // expect unknown
    public static int Edges(Shape shape) => shape.Edges; // expect unknown
    public static int Corners(IShape shape) => shape.Corners(); // expect unknown
    public static int Known(Logged logged) => Area(logged); // expect not-pure

    public static int Calm(Shape shape) => shape.Calm(); // expect pure
    public static int OtherParameters(Shape shape) => shape.Other(1); // expect pure
    public static int Sealed(Square square) => square.Area(); // expect pure
    public static int Made() => Area(new Shape()); // expect pure
}

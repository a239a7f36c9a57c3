// Each member of an extension block can be called as the static method that it compiles to.
using System;
using System.Collections.Generic;
using static StaticForms.Reels;

namespace StaticForms;

public class Reel { public int At; }
public struct Dial { public int At; }

public static class Reels
{
    static int made;

    extension(Reel reel)
    {
        public int Spot { get => reel.At; set => reel.At = value; }
        public static int Made { get => 0; set => made = value; }
        public static Reel operator +(Reel left, int step) => new() { At = left.At + step };
        public static Reel operator -(Reel only) { only.At = 0; return only; }
        public void operator +=(long step) => reel.At++;
    }

    extension(ref Dial dial)
    {
        public int Spot { get => dial.At; set => dial.At = value; }
    }

    extension<T>(List<T> list)
    {
        public T Head { get => list[0]; set => list[0] = value; }
        public static int Width => made++;
    }

    public static void Inside(Reel r) => set_Spot(r, 1); // expect impure writes-argument
}

public static class Use
{
    public static int Read(Reel r) => Reels.get_Spot(r); // expect pure
    public static void Write(Reel r) => Reels.set_Spot(r, 1); // expect impure writes-argument
    public static void WriteFresh() => Reels.set_Spot(new Reel(), value: 1); // expect pure
    public static int ReadStatic() => Reels.get_Made(); // expect pure
    public static void WriteStatic() => Reels.set_Made(1); // expect impure writes-static
    public static void WriteByReference(ref Dial d) => Reels.set_Spot(ref d, 1); // expect impure writes-argument
    public static int Inferred(List<int> l) => Reels.get_Head(l); // expect pure
    public static void WriteHead(List<Reel> l) => Reels.get_Head<Reel>(l).At++; // expect impure writes-argument
    public static int Explicit() => Reels.get_Width<int>(); // expect impure writes-static
    public static Reel Add(Reel r) => Reels.op_Addition(r, 1); // expect pure
    public static Reel Negate(Reel r) => Reels.op_UnaryNegation(r); // expect impure writes-argument
    public static void AddInPlace(Reel r) => Reels.op_AdditionAssignment(r, 1); // expect impure writes-argument
    public static void AsDelegate(Reel r) { Action<Reel, int> set = Reels.set_Spot; set(r, 1); } // expect impure writes-argument
    public static void Imported(Reel r) => set_Spot(r, 1); // expect impure writes-argument
    public static int ImportedStatic() => get_Made(); // expect pure
}

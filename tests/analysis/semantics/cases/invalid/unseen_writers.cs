// Code that cannot be seen may assign the fields that it names, or any of its own type's.
using System;

public class Lost
{
    Action hook = () => { };
    public static void Set() { foreach (var x in Missing.All<Lost>()) x.hook = () => Console.Beep(); }
    public void Run() => hook(); // expect unknown
}

public class Broken
{
    Action action = () => { };
    int? cached;
    public void Set() { action = () => Console.Beep(); int x = = ; }
    public void Run() => action(); // expect unknown
    public int Get() => cached ??= 1; // expect not-pure
}

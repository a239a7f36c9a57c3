// An object that is made from nothing, or whose members are assigned, holds state even if its type is missing.
public class Lazily
{
    Extra read, assigned, filled, computed, given;
    readonly string text = "";

    public string Read => (read ??= new()).Name; // expect impure writes-this no-fills-cache
    public string Assign() => (assigned ??= Extra.Parse(text)).Name = text; // expect impure writes-this
    public int Count() => (filled ??= new Extra()).Count(); // expect impure writes-this
    public string Computed => (computed ??= new Extra(text)).Name; // expect unknown no-writes-this
    public Extra Given => given ??= Extra.Parse(text); // expect unknown no-writes-this
}

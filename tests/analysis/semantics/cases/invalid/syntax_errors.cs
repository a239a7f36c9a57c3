// A syntax error makes its member unknown, and its callers, but no other.
public class Broken
{
    int n;
    public int Before() => 1; // expect pure
    public int NoOperand() { return 1 + ; } // expect unknown
    public int Between() => n++; // expect impure writes-this
    public int NoSemicolon() { int x = 1 return x; } // expect unknown
    public int NoParenthesis() { if (n > 0 { return 1; } return 0; } // expect unknown
    public int Stray() { return 1 ` 2; } // expect unknown
    public int InLambda() { System.Func<int> f = () => { return * ; }; return 1; } // expect unknown
    public int Caller() => NoOperand(); // expect unknown
    public int WritingCaller() => n = NoOperand(); // expect impure writes-this
    public int After() => 2; // expect pure
}

public class BrokenInitialiser
{
    int n = 1 + ;
    public BrokenInitialiser() { } // expect unknown
    public int Read() => n; // expect pure
}

public class Unharmed { public int One() => 1; } // expect pure

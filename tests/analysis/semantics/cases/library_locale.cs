// Arguments whose values make the library read the current culture, or the local time zone.
using System;
using System.Globalization;
using System.Text.RegularExpressions;

namespace LibraryLocale;

public static class Providers
{
    static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
    static readonly CultureInfo None = null;

    public static string Local(double d) { IFormatProvider p = null; return d.ToString(p); } // expect pure reads-culture
    public static string Parameter(double d, CultureInfo c) => d.ToString(c); // expect pure reads-culture
    public static string Field(double d) => d.ToString(None); // expect pure reads-culture
    public static string Either(double d, bool b) => d.ToString(b ? CultureInfo.InvariantCulture : null); // expect pure reads-culture
    public static string Cleared(double d) { var c = CultureInfo.InvariantCulture; Action clear = () => c = null; clear(); return d.ToString(c); } // expect pure reads-culture
    public static string Composite(double d, CultureInfo c) => string.Format(c, "{0}", d); // expect pure reads-culture
    public static string NullComposite(double d) => string.Format((IFormatProvider)null, "{0}", d); // expect pure reads-culture
    public static bool Comparison(string a, StringComparison how) => a.Equals("a", how); // expect pure reads-culture

    public static string Named(double d) { var c = CultureInfo.InvariantCulture; return d.ToString(c); } // expect pure no-reads-culture
    public static string Shared(double d) => d.ToString(Invariant); // expect pure no-reads-culture
    public static string Defaulted(double d, CultureInfo c) => d.ToString(c ?? CultureInfo.InvariantCulture); // expect pure no-reads-culture
    public static bool Ordinal(string a, bool b) => a.Equals("a", b ? StringComparison.Ordinal : StringComparison.OrdinalIgnoreCase); // expect pure deterministic=pure
}

public static class Patterns
{
    const string Digits = @"\d+";

    public static bool Option(string s) => Regex.IsMatch(s, "i", RegexOptions.IgnoreCase | RegexOptions.Compiled); // expect pure reads-culture
    public static bool Inline(string s) => Regex.IsMatch(s, "(?i)i"); // expect pure reads-culture
    public static Regex Given(string pattern) => new Regex(pattern); // expect pure reads-culture
    public static Regex GivenOptions(RegexOptions options) => new Regex("i", options); // expect pure reads-culture
    public static Regex Added(bool b) { var o = RegexOptions.None; if (b) o |= RegexOptions.IgnoreCase; return new Regex("i", o); } // expect pure reads-culture

    public static bool Exact(string s) => Regex.IsMatch(s, "^" + Digits); // expect pure deterministic=pure
    public static Regex Invariant(string pattern) => new Regex(pattern, RegexOptions.IgnoreCase | RegexOptions.CultureInvariant); // expect pure deterministic=pure
    public static bool Made(Regex regex, string s) => regex.IsMatch(s); // expect pure deterministic=pure
}

public static class Zones
{
    public static string Offset(DateTime d) => d.ToString("HH:mm zzz", CultureInfo.InvariantCulture); // expect pure nondeterministic
    public static string RoundTrip(DateTime d) => d.ToString("o", CultureInfo.InvariantCulture); // expect pure nondeterministic
    public static string Given(DateTime d, string format) => d.ToString(format, CultureInfo.InvariantCulture); // expect pure nondeterministic
    public static string Hole(DateTime d) => string.Create(CultureInfo.InvariantCulture, $"{d:zzz}"); // expect pure nondeterministic
    public static string Composite(DateTime d) => string.Format(CultureInfo.InvariantCulture, "{0:K}", d); // expect pure nondeterministic

    public static string Day(DateTime d) => d.ToString("yyyy-MM-dd", CultureInfo.InvariantCulture); // expect pure deterministic=pure
    public static string Words(DateTime d) => string.Format(CultureInfo.InvariantCulture, "zone {0:yyyy}", d); // expect pure deterministic=pure
    public static string OwnOffset(DateTimeOffset d) => d.ToString("zzz", CultureInfo.InvariantCulture); // expect pure deterministic=pure
}

using System.Globalization;
using System.Text.RegularExpressions;

namespace Purity.Runner;

/// <summary>Turns primitives, strings and enums into text and back, losing nothing.</summary>
internal static class Literals
{
    public static bool CanSpell(Type type) =>
        type.IsEnum || Type.GetTypeCode(type) is (>= TypeCode.Boolean and <= TypeCode.Decimal) or TypeCode.String;

    /// <summary>Text is escaped as in C#, since JSON cannot carry half a surrogate pair.</summary>
    public static string Spell(object value) => value switch
    {
        string or char => string.Concat(value.ToString()!.Select(Escape)),
        bool truth => truth ? "true" : "false",
        // One with no name is written as a number, with the current culture's minus sign.
        Enum when value.ToString() is [var first, ..] && !char.IsLetter(first) && first != '_' =>
            Spell(Convert.ChangeType(value, Enum.GetUnderlyingType(value.GetType()), CultureInfo.InvariantCulture)),
        _ => Convert.ToString(value, CultureInfo.InvariantCulture)!,
    };

    public static object Parse(Type type, string text) => type.IsEnum
        ? Enum.Parse(type, text)
        : Convert.ChangeType(Regex.Unescape(text), type, CultureInfo.InvariantCulture);

    private static string Escape(char character) => character switch
    {
        '\\' or '"' => $"\\{character}",
        '\n' => @"\n",
        '\r' => @"\r",
        '\t' => @"\t",
        < ' ' or > '~' => $"\\u{(int)character:X4}",
        _ => character.ToString(),
    };
}

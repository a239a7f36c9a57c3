using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Mutator;

/// <summary>Text to put around a node, so that `Mutant.Is` chooses between it and its mutant.</summary>
/// <param name="Replacement">Null to leave a statement out.</param>
record Mutation(SyntaxNode Node, string Kind, string? Replacement)
{
    public Wrapping Switched(int number) => Replacement is null
        ? new(Node.Span, $"{{ if (!global::Mutant.Is({number})) ", " }")
        : new(Node.Span, $"(global::Mutant.Is({number}) ? {Replacement} : ", ")");
}

/// <summary>The usual small faults: another operator, another constant, or a statement left out.</summary>
static class Mutations
{
    static readonly Dictionary<string, string> Arithmetic = new()
    {
        ["+"] = "-", ["-"] = "+", ["*"] = "/", ["/"] = "*", ["%"] = "*",
        ["<<"] = ">>", [">>"] = "<<", ["&"] = "|", ["|"] = "&",
    };

    static readonly Dictionary<string, string> Boundaries = new()
    {
        ["<"] = "<=", ["<="] = "<", [">"] = ">=", [">="] = ">",
    };

    /// <summary>By syntax alone, which is cheap. <see cref="IsValid"/> has the last word.</summary>
    public static IEnumerable<Mutation> At(SyntaxNode node)
    {
        if (node is BinaryExpressionSyntax binary)
        {
            var symbol = binary.OperatorToken.Text;
            string With(string other) => $"({OnOneLine(binary.Left)}) {other} ({OnOneLine(binary.Right)})";
            if (Arithmetic.TryGetValue(symbol, out var opposite))
            {
                yield return new(node, "arithmetic", With(opposite));
            }
            if (Boundaries.TryGetValue(symbol, out var neighbour))
            {
                yield return new(node, "boundary", With(neighbour));
            }
            if (symbol is "&&" or "||")
            {
                yield return new(node, "logic", With(symbol == "&&" ? "||" : "&&"));
            }
        }
        if (IsCondition(node))
        {
            yield return new(node, "negation", $"!({OnOneLine(node)})");
        }
        if (node is LiteralExpressionSyntax { Token.Value: var value } && Other(value) is { } constant)
        {
            yield return new(node, value is string ? "text" : "constant", constant);
        }
        if (node is ExpressionStatementSyntax)
        {
            yield return new(node, "statement", null);
        }
    }

    public static bool IsValid(Mutation mutation, SemanticModel model)
    {
        var node = mutation.Node;
        if (node.Ancestors().Any(IsOffLimits) || node.DescendantNodes().Any(Declares)
            || node.DescendantTrivia(node.Span).Any(trivia => trivia.IsDirective && node.Span.Contains(trivia.Span))
            || node.Ancestors().OfType<InvocationExpressionSyntax>().Any(call => IsOmitted(model.GetSymbolInfo(call).Symbol)))
        {
            return false;
        }
        return node switch
        {
            ExpressionStatementSyntax { Expression: AssignmentExpressionSyntax { OperatorToken.Text: "=" } assignment } =>
                model.GetSymbolInfo(assignment.Left).Symbol is not (ILocalSymbol or IParameterSymbol or IDiscardSymbol)
                && assignment.Left is not TupleExpressionSyntax,
            ExpressionStatementSyntax statement => !IsOmitted(model.GetSymbolInfo(statement.Expression).Symbol),
            LiteralExpressionSyntax => model.GetTypeInfo(node) is var type
                && node.Parent is not (WhileStatementSyntax or DoStatementSyntax or PrefixUnaryExpressionSyntax)
                && (type.ConvertedType?.SpecialType is not (>= SpecialType.System_Char and <= SpecialType.System_UInt64)
                    || type.Type!.SpecialType == type.ConvertedType.SpecialType
                    || type.ConvertedType.SpecialType == SpecialType.System_Int64)
                && type.ConvertedType?.TypeKind != TypeKind.Enum,
            BinaryExpressionSyntax binary when mutation.Kind == "arithmetic" =>
                IsNumber(binary.Left, model) && IsNumber(binary.Right, model)
                && !model.GetConstantValue(node).HasValue && model.GetConstantValue(binary.Right).Value is not 0,
            _ => model.GetTypeInfo(node).Type?.SpecialType == SpecialType.System_Boolean
                && !model.GetConstantValue(node).HasValue,
        };
    }

    static string OnOneLine(SyntaxNode node) => node.DescendantTokens().Aggregate(
        "", (text, token) => text + token.Text + (token.HasTrailingTrivia ? " " : ""));

    static bool IsCondition(SyntaxNode node) =>
        node is BinaryExpressionSyntax { OperatorToken.Text: "==" or "!=" or "<" or "<=" or ">" or ">=" }
        || node == node.Parent switch
        {
            IfStatementSyntax statement => statement.Condition,
            WhileStatementSyntax loop => loop.Condition,
            ConditionalExpressionSyntax choice => choice.Condition,
            _ => null,
        };

    static string? Other(object? value) => value switch
    {
        bool truth => truth ? "false" : "true",
        int number and < int.MaxValue => $"{number + 1}",
        string text => text == "" ? "\"mutant\"" : "\"\"",
        _ => null,
    };

    /// <summary>Where only a constant may stand, and the words of an exception.</summary>
    static bool IsOffLimits(SyntaxNode node) =>
        node is AttributeSyntax or ParameterSyntax or EnumMemberDeclarationSyntax or CaseSwitchLabelSyntax
            or PatternSyntax or GotoStatementSyntax or ThrowStatementSyntax or ThrowExpressionSyntax
            or InterpolationAlignmentClauseSyntax or LocalDeclarationStatementSyntax { IsConst: true }
        || (node is FieldDeclarationSyntax field && field.Modifiers.Any(SyntaxKind.ConstKeyword));

    /// <summary>Such a node can be neither written twice nor left out.</summary>
    static bool Declares(SyntaxNode node) =>
        node is SingleVariableDesignationSyntax or ArgumentSyntax { RefKindKeyword.Text: "out" };

    /// <summary>A Release build leaves out a call such as `Debug.Assert`.</summary>
    static bool IsOmitted(ISymbol? callee) =>
        callee?.GetAttributes().Any(attribute => attribute.AttributeClass?.Name == "ConditionalAttribute") ?? false;

    static bool IsNumber(ExpressionSyntax operand, SemanticModel model) =>
        model.GetTypeInfo(operand).Type?.SpecialType is >= SpecialType.System_SByte and <= SpecialType.System_Double;
}

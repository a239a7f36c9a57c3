using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Mutator;

/// <summary>Text to put before and after a span, and what to cut from the start of the span.</summary>
record Wrapping(TextSpan Span, string Before, string After, int Cut = 0)
{
    /// <summary>Of two around one span, the earlier is the outer.</summary>
    public static SourceText Apply(SourceText text, IEnumerable<Wrapping> wrappings)
    {
        var nested = wrappings.OrderBy(wrap => wrap.Span.Start).ThenByDescending(wrap => wrap.Span.End).ToList();
        var ends = Enumerable.Reverse(nested).Select(wrap => new TextChange(new(wrap.Span.End, 0), wrap.After));
        var starts = nested.Select(wrap => new TextChange(new(wrap.Span.Start, wrap.Cut), wrap.Before));
        var changes = ends.Concat(starts).GroupBy(change => change.Span.Start).OrderBy(group => group.Key).Select(
            group => new TextChange(
                new(group.Key, group.Max(change => change.Span.Length)),
                string.Concat(group.Select(change => change.NewText))));
        return text.WithChanges(changes);
    }
}

/// <summary>Counts statements in the source. A member's expression body is one, and a block is none.</summary>
static class Statements
{
    public static bool IsOne(SyntaxNode node) => node is ArrowExpressionClauseSyntax
        or (StatementSyntax and not (BlockSyntax or EmptyStatementSyntax or LocalFunctionStatementSyntax
            or LabeledStatementSyntax or LocalDeclarationStatementSyntax { IsConst: true }));

    public static Wrapping Counted(SyntaxNode node, int number)
    {
        var count = $"global::Mutant.Count({number}); ";
        if (node is not ArrowExpressionClauseSyntax arrow)
        {
            var isListed = node.Parent is BlockSyntax or SwitchSectionSyntax or GlobalStatementSyntax
                or LabeledStatementSyntax;
            return isListed ? new(node.Span, count, "") : new(node.Span, $"{{ {count}", " }");
        }
        var span = TextSpan.FromBounds(arrow.SpanStart, arrow.Parent!.Span.End);
        var start = arrow.Expression is ThrowExpressionSyntax || IsVoid(arrow.Parent) ? count : $"{count}return ";
        return arrow.Parent is BasePropertyDeclarationSyntax
            ? new(span, $"{{ get {{ {start}", " } }", Cut: 2)
            : new(span, $"{{ {start}", " }", Cut: 2);
    }

    static bool IsVoid(SyntaxNode member) => member switch
    {
        MethodDeclarationSyntax method => IsVoid(method.ReturnType, method.Modifiers),
        LocalFunctionStatementSyntax function => IsVoid(function.ReturnType, function.Modifiers),
        OperatorDeclarationSyntax operation => IsVoid(operation.ReturnType, operation.Modifiers),
        AccessorDeclarationSyntax accessor => !accessor.IsKind(SyntaxKind.GetAccessorDeclaration),
        _ => member is ConstructorDeclarationSyntax or DestructorDeclarationSyntax,
    };

    static bool IsVoid(TypeSyntax result, SyntaxTokenList modifiers) =>
        result.ToString() == "void" || (modifiers.Any(SyntaxKind.AsyncKeyword) && !result.ToString().EndsWith('>'));
}

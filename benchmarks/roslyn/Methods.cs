using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Oracle;

/// <summary>Lists the members that have a body, and what their written calls bind to.</summary>
static class Methods
{
    public static IEnumerable<Method> In(SemanticModel model)
    {
        var declarations = model.SyntaxTree.GetRoot().DescendantNodes(node => node is not (StatementSyntax or ExpressionSyntax));
        foreach (var node in declarations)
        {
            if (BodyOf(node) is not { } body || SymbolOf(node, model) is not { } symbol)
                continue;
            var calls = CallsIn(body, model);
            var initializerCalls = node is ConstructorDeclarationSyntax { Initializer: { } initializer }
                ? CallsIn(initializer, model)
                : [];
            yield return new Method(
                IdOf(symbol),
                model.SyntaxTree.FilePath,
                NameOf(node).GetLocation().GetLineSpan().StartLinePosition.Line + 1,
                Targets(calls),
                Targets(initializerCalls),
                calls.Count(call => call is null));
        }
    }

    static SyntaxNode? BodyOf(SyntaxNode node) => node switch
    {
        BaseMethodDeclarationSyntax method => (SyntaxNode?)method.Body ?? method.ExpressionBody,
        AccessorDeclarationSyntax accessor => (SyntaxNode?)accessor.Body ?? accessor.ExpressionBody,
        ArrowExpressionClauseSyntax { Parent: BasePropertyDeclarationSyntax } => node,
        _ => null,
    };

    static IMethodSymbol? SymbolOf(SyntaxNode node, SemanticModel model) => node is ArrowExpressionClauseSyntax
        ? (model.GetDeclaredSymbol(node.Parent!) as IPropertySymbol)?.GetMethod
        : model.GetDeclaredSymbol(node) as IMethodSymbol;

    static SyntaxToken NameOf(SyntaxNode node) => node switch
    {
        MethodDeclarationSyntax method => method.Identifier,
        ConstructorDeclarationSyntax constructor => constructor.Identifier,
        DestructorDeclarationSyntax finalizer => finalizer.Identifier,
        OperatorDeclarationSyntax declaration => declaration.OperatorKeyword,
        ConversionOperatorDeclarationSyntax conversion => conversion.OperatorKeyword,
        AccessorDeclarationSyntax accessor => accessor.Keyword,
        { Parent: PropertyDeclarationSyntax property } => property.Identifier,
        { Parent: IndexerDeclarationSyntax indexer } => indexer.ThisKeyword,
        _ => throw new ArgumentException($"{node.GetType().Name} declares no method", nameof(node)),
    };

    /// <summary>One entry a call to a member, and null for each call that did not bind.</summary>
    static List<IMethodSymbol?> CallsIn(SyntaxNode body, SemanticModel model)
    {
        var calls = new List<IMethodSymbol?>();
        foreach (var node in body.DescendantNodes().Where(node => node is InvocationExpressionSyntax or BaseObjectCreationExpressionSyntax))
        {
            if (model.GetSymbolInfo(node).Symbol is not IMethodSymbol target)
            {
                // `nameof(x)`, `new T()`, `new Action(f)` and dynamic calls are valid, yet have no target.
                if (model.GetOperation(node) is null or { Kind: OperationKind.Invalid })
                    calls.Add(null);
            }
            else if (target.MethodKind is not (MethodKind.LocalFunction or MethodKind.DelegateInvoke or MethodKind.FunctionPointerSignature))
            {
                calls.Add(target);
            }
        }
        return calls;
    }

    static string[] Targets(List<IMethodSymbol?> calls) =>
        [.. calls.OfType<IMethodSymbol>().Select(IdOf).Distinct().Order(StringComparer.Ordinal)];

    /// <summary>The original definition, with either kind of extension member in its static form.</summary>
    static string IdOf(IMethodSymbol method)
    {
        var definition = (method.ReducedFrom ?? method).OriginalDefinition;
        return (definition.AssociatedExtensionImplementation ?? definition).OriginalDefinition.GetDocumentationCommentId()!;
    }
}

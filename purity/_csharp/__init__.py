"""From C# and assemblies to the IR. It knows nothing of the solver."""

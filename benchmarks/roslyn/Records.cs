// The program's input and output. oracle.py holds their Python twins.

namespace Oracle;

/// <param name="Projects">Each comes after those that it references.</param>
record Request(string[] BaseLibrary, Project[] Projects);

/// <param name="Preamble">C# that a build would generate: global usings and assembly attributes.</param>
/// <param name="References">Project names, transitive ones included.</param>
record Project(string Name, Source[] Sources, string[] Symbols, string Preamble, string[] References, string[] Assemblies);

record Source(string Path, string Name, bool Listed);

/// <param name="InitializerCalls">Calls in the arguments of <c>: base(...)</c> or <c>: this(...)</c>.</param>
/// <param name="Unbound">How many written calls the compiler could not bind.</param>
record Method(string Id, string File, int Line, string[] Calls, string[] InitializerCalls, int Unbound);

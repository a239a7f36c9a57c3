namespace Purity.Runner;

/// <summary>The hazards of the framework's own members. Whatever is not listed is unproven.</summary>
/// <remarks>
/// An entry is a member, a type with those nested in it, or a namespace without those in it, and the most specific
/// wins. `Stream` and `TextWriter` are harmless because whatever opens a real one is not.
/// </remarks>
internal static class Framework
{
    private const string InMemory = """
        System: *
        System.Buffers: *
        System.Buffers.Binary: *
        System.Buffers.Text: *
        System.Collections: *
        System.Collections.Concurrent: *
        System.Collections.Frozen: *
        System.Collections.Generic: *
        System.Collections.Immutable: *
        System.Collections.ObjectModel: *
        System.Collections.Specialized: *
        System.ComponentModel: INotifyPropertyChanged PropertyChangedEventArgs PropertyChangedEventHandler
        System.Diagnostics: Debug.Assert
        System.Drawing: Color Point PointF Rectangle RectangleF Size SizeF
        System.Globalization: *
        System.IO: BinaryReader BinaryWriter BufferedStream MemoryStream Path Stream StreamReader StreamWriter
        System.IO: StringReader StringWriter TextReader TextWriter
        System.IO.Compression: BrotliStream DeflateStream GZipStream ZLibStream
        System.Linq: Enumerable IGrouping ILookup ImmutableArrayExtensions IOrderedEnumerable Lookup
        System.Net: IPAddress WebUtility
        System.Numerics: *
        System.Reflection: Assembly.GetManifestResourceStream IntrospectionExtensions MemberInfo.get_Name
        System.Reflection: Assembly.GetName AssemblyName.get_Name AssemblyName.get_Version
        System.Resources: ResourceManager..ctor ResourceManager.GetString
        System.Runtime.CompilerServices: *
        System.Runtime.ExceptionServices: *
        System.Runtime.InteropServices: CollectionsMarshal ImmutableCollectionsMarshal MemoryMarshal
        System.Runtime.Intrinsics: *
        System.Runtime.Intrinsics.Arm: *
        System.Runtime.Intrinsics.X86: *
        System.Security.Cryptography: HashAlgorithm.ComputeHash MD5.HashData SHA1.HashData SHA256.HashData
        System.Security.Cryptography: SHA384.HashData SHA512.HashData
        System.Text: *
        System.Text.RegularExpressions: *
        System.Text.Unicode: *
        System.Threading: *
        System.Threading.Tasks: *
        System.Threading.Tasks.Sources: *
        System.Xml: XmlConvert XmlQualifiedName XmlReader XmlWriter
        """;

    private const string Varying = """
        System: AppContext.TryGetSwitch DateTime.get_Now DateTime.get_Today DateTime.get_UtcNow DateTimeOffset.get_Now
        System: DateTimeOffset.get_UtcNow Environment Guid.CreateVersion7 Guid.NewGuid TimeProvider
        System.Diagnostics: Stopwatch
        System.IO: Path.GetRandomFileName Path.GetTempPath
        System.Linq: Enumerable.Shuffle
        System.Runtime.InteropServices: RuntimeInformation
        System.Security.Cryptography: RandomNumberGenerator
        System.Threading: CancellationTokenSource..ctor CancellationTokenSource.CancelAfter PeriodicTimer Timer
        """;

    /// <summary>These call what a name or a type stands for, or share something between processes.</summary>
    private const string Unproven = """
        System: Activator AppContext AppDomain Array.Initialize Delegate.CreateDelegate Environment.Exit
        System: Environment.FailFast Environment.GetFolderPath Environment.SetEnvironmentVariable ModuleHandle
        System: Attribute.GetCustomAttribute Attribute.GetCustomAttributes RuntimeMethodHandle
        System: Type.GetNestedType Type.GetNestedTypes Type.GetType Type.GetTypeFromCLSID Type.GetTypeFromProgID
        System: Type.InvokeMember
        System.Runtime.CompilerServices: CallSite CallSiteBinder ConditionalWeakTable.GetOrCreateValue
        System.Runtime.CompilerServices: RuntimeHelpers.GetUninitializedObject RuntimeHelpers.RunClassConstructor
        System.Runtime.CompilerServices: RuntimeHelpers.RunModuleConstructor
        System.Threading: EventWaitHandle..ctor EventWaitHandle.OpenExisting EventWaitHandle.TryOpenExisting
        System.Threading: Mutex Semaphore
        System.Xml: XmlReader.Create XmlWriter.Create
        """;

    private const string Io = """
        Microsoft.VisualBasic.FileIO: *
        Microsoft.Win32: Registry RegistryKey
        System: Console
        System.Data: IDbCommand IDbConnection
        System.Data.Common: DbCommand DbConnection
        System.Diagnostics: DefaultTraceListener.set_LogFileName Process.Kill Process.Start
        System.Formats.Tar: TarFile
        System.IO: Directory DirectoryInfo DriveInfo File FileInfo FileStream FileSystemInfo FileSystemWatcher
        System.IO: Path.Exists Path.GetTempFileName RandomAccess
        System.IO.Compression: ZipFile ZipFileExtensions
        System.IO.IsolatedStorage: *
        System.IO.MemoryMappedFiles: *
        System.IO.Pipes: *
        System.Net: Dns HttpListener WebClient WebRequest
        System.Net.Http: HttpClient HttpMessageInvoker
        System.Net.Mail: SmtpClient
        System.Net.NetworkInformation: Ping
        System.Net.Sockets: NetworkStream Socket TcpClient TcpListener UdpClient
        System.Net.WebSockets: ClientWebSocket
        """;

    /// <summary>The names that the framework gives to a string that says which file to open.</summary>
    private static readonly string[] FileParameters = ["fileName", "filename", "inputUri", "outputFileName"];

    private static readonly Dictionary<string, Hazard> Table = new (string Text, Hazard Hazard)[]
        {
            (InMemory, Hazard.None), (Varying, Hazard.Varying), (Unproven, Hazard.Unproven), (Io, Hazard.Io),
        }
        .SelectMany(group => Entries(group.Text), (group, entry) => (entry, group.Hazard))
        .ToDictionary();

    public static Hazard HazardOf(MemberInfo member)
    {
        var type = member.DeclaringType!;
        return type.IsArray || type.IsAssignableTo(typeof(Exception)) ? Hazard.None
            : member is MethodBase opener && OpensFile(opener) ? Hazard.Io
            : member is MethodBase maker && MakesItsTypeArgument(maker) ? Hazard.Unproven
            : Listed(type, member.Name);
    }

    private static Hazard Listed(Type type, string member)
    {
        while (type.DeclaringType is { } outer)
        {
            type = outer;
        }
        var name = $"{type.Namespace}:{type.Name.Split('`')[0]}";
        var entry = new[] { $"{name}.{member}", name, $"{type.Namespace}:*" }.FirstOrDefault(Table.ContainsKey);
        return entry is null ? Hazard.Unproven : Table[entry];
    }

    private static bool OpensFile(MethodBase method) =>
        method.GetParameters().FirstOrDefault() is { } first
        && first.ParameterType == typeof(string)
        && (FileParameters.Contains(first.Name)
            || (method.IsConstructor && method.DeclaringType!.Name is nameof(StreamReader) or nameof(StreamWriter)));

    /// <summary>With no factory, these call its constructor by reflection.</summary>
    private static bool MakesItsTypeArgument(MethodBase method) =>
        (method.Name == "EnsureInitialized" || (method.IsConstructor && method.DeclaringType!.Name.StartsWith("Lazy`")))
        && !method.GetParameters().Any(parameter => parameter.Name is "valueFactory" or "value");

    private static IEnumerable<string> Entries(string text) =>
        from line in text.Split('\n', StringSplitOptions.TrimEntries)
        let words = line.Split(' ')
        from name in words.Skip(1)
        select words[0] + name;
}

using System.Runtime.InteropServices;

namespace Prober;

/// <summary>Says what is never called, whatever the table says. The table is what is in doubt.</summary>
internal static class Safety
{
    /// <summary>The starts of the names of types that can reach beyond the process, or wreck it.</summary>
    private static readonly string[] OffLimits =
    [
        "Microsoft.VisualBasic.FileIO.", "Microsoft.VisualBasic.FileSystem", "Microsoft.VisualBasic.Interaction",
        "Microsoft.Win32.", "System.AppDomain", "System.Console", "System.Diagnostics.Contracts.",
        "System.Diagnostics.Debug",
        "System.Diagnostics.Process", "System.Diagnostics.Tracing.", "System.Environment", "System.GC",
        "System.IO.Directory", "System.IO.Drive", "System.IO.File", "System.IO.IsolatedStorage.",
        "System.IO.MemoryMappedFiles.", "System.IO.Pipes.", "System.Net.Dns", "System.Net.FileWeb",
        "System.Net.FtpWeb", "System.Net.HttpListener", "System.Net.HttpWeb", "System.Net.Mail.SmtpClient",
        "System.Net.NetworkInformation.", "System.Net.Quic.", "System.Net.Security.Negotiate", "System.Net.Sockets.",
        "System.Net.WebClient", "System.Net.WebRequest", "System.Net.WebSockets.ClientWebSocket",
        "System.Runtime.CompilerServices.Unsafe", "System.Runtime.InteropServices.GCHandle",
        "System.Runtime.InteropServices.NativeMemory", "System.Runtime.InteropServices.PosixSignal",
        "System.Runtime.Loader.", "System.Security.Cryptography.X509Certificates.X509Chain",
        "System.Security.Cryptography.X509Certificates.X509Store", "System.Threading.Mutex",
    ];

    public static bool IsOffLimits(Type type) =>
        type == typeof(Marshal)
        || type == typeof(System.Threading.Thread)
        || OffLimits.Any(start => $"{type.Namespace}.{type.Name}".StartsWith(start, StringComparison.Ordinal));

    /// <summary>Why a member cannot be called, or null if it can.</summary>
    public static string? Objection(MethodBase method)
    {
        var types = Operand.TypesOf(method).Append(Invoker.ResultOf(method)).Select(Operand.Referent).ToArray();
        if (types.Append(method.DeclaringType!).Any(IsOffLimits))
        {
            return "could reach a file, a socket or the process";
        }
        if (types.Any(type => type.IsPointer || type.IsFunctionPointer || type.IsAssignableTo(typeof(SafeHandle)))
            || method.GetParameters().Any(parameter => IsAddress(Operand.Referent(parameter.ParameterType))))
        {
            return "takes or returns a pointer or a handle";
        }
        if ((method.DeclaringType == typeof(MemoryMarshal) || method.Name.EndsWith("Unsafe", StringComparison.Ordinal))
            && (Invoker.ResultOf(method).IsByRef || method.GetParameters().Any(IsStartOfMemory)))
        {
            return "takes or returns a pointer or a handle";
        }
        if (types.Any(type => type.IsByRefLike && !Window.IsSpan(type)))
        {
            return "takes or returns a ref struct other than a span";
        }
        return Source.CanSpell(method) ? null : "cannot be called directly from C#";
    }

    private static bool IsStartOfMemory(ParameterInfo parameter) =>
        parameter is { ParameterType.IsByRef: true, IsOut: false };

    private static bool IsAddress(Type type) => type == typeof(nint) || type == typeof(nuint);
}

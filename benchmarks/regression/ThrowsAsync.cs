using System;
using System.Threading.Tasks;

namespace NUnit.Framework;

/// <summary>The one assertion of generated tests that NUnit 2 lacks.</summary>
internal static class LaterAssertions
{
    extension(Assert)
    {
        public static void ThrowsAsync<T>(Func<Task> code)
            where T : Exception => Assert.Throws<T>(() => code().GetAwaiter().GetResult());
    }
}

using System;
using System.Linq;
using System.Reflection;

namespace Relevancy.Tests
{
    /// <summary>Runs each public static method of each class whose name ends in "Tests".</summary>
    internal static class Program
    {
        private static int Main()
        {
            MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .ToArray();
            int failed = 0;
            foreach (MethodInfo test in tests)
            {
                try
                {
                    test.Invoke(null, null);
                }
                catch (TargetInvocationException failure)
                {
                    Console.WriteLine($"FAILED {test.DeclaringType!.Name}.{test.Name}: {failure.InnerException}");
                    failed++;
                }
            }
            Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
            return failed == 0 && tests.Length > 0 ? 0 : 1;
        }
    }
}

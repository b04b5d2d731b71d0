using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Relevancy.Tests
{
    internal static class Assert
    {
        public static void True(bool condition, [CallerLineNumber] int line = 0) => Equal(true, condition, line);

        public static void Equal<T>(T expected, T actual, [CallerLineNumber] int line = 0)
        {
            if (!EqualityComparer<T>.Default.Equals(expected, actual))
            {
                throw new InvalidOperationException($"line {line}: expected {expected}, and got {actual}");
            }
        }

        public static void Only<T>(T expected, ReadOnlySpan<T> list, [CallerLineNumber] int line = 0)
        {
            Equal(1, list.Length, line);
            Equal(expected, list[0], line);
        }

        public static T Throws<T>(Action action, [CallerLineNumber] int line = 0)
            where T : Exception
        {
            try
            {
                action();
            }
            catch (T exception)
            {
                return exception;
            }
            throw new InvalidOperationException($"line {line}: no {typeof(T).Name} was thrown");
        }

        public static void Fails(ErrorCode code, string words, Action action, [CallerLineNumber] int line = 0)
        {
            RelevancyException exception = Throws<RelevancyException>(action, line);
            Equal(code, exception.Code, line);
            Equal(words, exception.Message.Contains(words, StringComparison.Ordinal) ? words : exception.Message, line);
        }
    }
}

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Relevancy.Native;

namespace Relevancy.Tests
{
    internal static unsafe class InteropTests
    {
        private static readonly Assembly Package = typeof(Replicator).Assembly;

        /// <summary>The C compiler checks each size and offset that this runtime reports against the header.</summary>
        public static void StructsAreLaidOutAsInC()
        {
            var checks = new List<string> { "#include \"relevancy.h\"" };
            Type[] structs = Package.GetTypes()
                .Where(type => type.Name.StartsWith("Rlv", StringComparison.Ordinal) && type.GetFields().Length > 0)
                .ToArray();
            Assert.True(structs.Length > 20);
            foreach (Type type in structs)
            {
                checks.Add($"_Static_assert(sizeof({type.Name}) == {Marshal.SizeOf(type)}, \"size\");");
                checks.AddRange(type.GetFields().Select(field =>
                    $"_Static_assert(offsetof({type.Name}, {field.Name}) == {Marshal.OffsetOf(type, field.Name)}, \"offset\");"));
            }
            var start = new ProcessStartInfo("cc", $"-fsyntax-only -x c -I \"{Folder()}/../../include\" -")
            {
                RedirectStandardInput = true,
                UseShellExecute = false,
            };
            using Process compiler = Process.Start(start)!;
            compiler.StandardInput.WriteLine(string.Join("\n", checks));
            compiler.StandardInput.Close();
            compiler.WaitForExit();
            Assert.Equal(0, compiler.ExitCode);
        }

        public static void WhatIsPassedInBulkHasTheSizeOfItsCType()
        {
            Assert.Equal(sizeof(RlvItem), sizeof(Item));
            Assert.Equal(sizeof(RlvEvent), sizeof(ScopeEvent));
            Assert.Equal(sizeof(RlvEye), sizeof(Eye));
            Assert.Equal(sizeof(RlvClassStats), sizeof(ClassStats));
            Assert.Equal((8, 8, 8, 8), (sizeof(ObjectId), sizeof(ConnectionId), sizeof(GroupId), sizeof(OccluderId)));
        }

        public static void NothingNativeIsPublic() =>
            Assert.True(Package.GetExportedTypes().All(type => type.Namespace == "Relevancy"));

#if NETFRAMEWORK
        /// <summary>Mono's facade forwards exactly the types of .NET Standard 2.1. It does not list their members.</summary>
        public static void EveryTypeThatItUsesIsInNetStandard()
        {
            const int TypeReferences = 0x01000000;
            Assembly standard = Assembly.Load("netstandard, Version=2.1.0.0, Culture=neutral, PublicKeyToken=cc7b13ffcd2ddd51");
            Assert.True(standard.GetType("System.AppDomainSetup") == null);
            var used = new List<Type>();
            // The table's length is not public, so it is read until a token is refused.
            Assert.Throws<ArgumentException>(() =>
            {
                while (true)
                {
                    used.Add(Package.ManifestModule.ResolveType(TypeReferences + used.Count + 1));
                }
            });
            Assert.True(used.Count > 50);
            Assert.Equal("", string.Join(", ", used.Where(type => standard.GetType(type.FullName!) == null)));
        }
#endif

        public static void TheReceiverAgreesWithTheNativeOne()
        {
            for (int seed = 0; seed < 20; seed++)
            {
                var random = new Random(seed);
                var own = new PacketReceiver();
                Assert.True(own.Acks == null);
                RlvReceiver* native;
                Status.Check(Imports.rlv_receiver_new(&native));
                var id = (ushort)(ushort.MaxValue - random.Next(200));
                int[] edges = { 0, 31, 32, 33, 0x7FFF, 0x8000, 0x8001 };
                for (int step = 0; step < 2000; step++)
                {
                    int jump = random.Next(20) == 0 ? edges[random.Next(edges.Length)] : random.Next(-3, 9);
                    var next = (ushort)(id + jump);
                    uint accepted, any, earlier;
                    ushort latest;
                    Status.Check(Imports.rlv_receiver_accept(native, next, &accepted));
                    Status.Check(Imports.rlv_receiver_acks(native, &any, &latest, &earlier));
                    Assert.Equal(accepted != 0, own.Accept(next));
                    Assert.Equal(new Acks(latest, earlier), own.Acks);
                    id = latest;
                }
                Imports.rlv_receiver_free(native);
            }
        }

        public static void AcksAreLittleEndianOnTheWire()
        {
            var bytes = new byte[Acks.Size];
            new Acks(0x0201, 0x06050403).ToBytes(bytes);
            Assert.Equal("01-02-03-04-05-06", BitConverter.ToString(bytes));
            Assert.Equal(new Acks(0x0201, 0x06050403), Acks.FromBytes(bytes));
            Assert.Throws<ArgumentException>(() => Acks.FromBytes(new byte[5]));
        }

        private static string Folder([CallerFilePath] string path = "") => Path.GetDirectoryName(path)!;
    }
}

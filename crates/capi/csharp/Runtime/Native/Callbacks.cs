using System;
using System.Runtime.InteropServices;

namespace Relevancy.Native
{
    /// <summary>IL2CPP makes a native entry point for each method with an attribute of this name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    /// <summary>A static method's address. It belongs in a static field, which keeps the delegate alive.</summary>
    internal sealed unsafe class Callback<T>
        where T : Delegate
    {
        public Callback(T method)
        {
            Method = method;
            Pointer = (void*)Marshal.GetFunctionPointerForDelegate(method);
        }

        public T Method { get; }

        public void* Pointer { get; }
    }

    /// <summary>The header's callback types.</summary>
    internal static unsafe class Callbacks
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        public delegate void Sender(void* user, RlvSender* sender);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        public delegate uint Write(void* user, byte* bytes, nuint count);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        public delegate void Warning(void* user, byte* message);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        public delegate byte* Create(void* user, byte* settings, void** instance);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        public delegate void Destroy(void* instance);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        public delegate uint Prepare(void* instance, RlvWorld* world);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        public delegate byte* Call(void* instance, RlvWorld* world, RlvCall* call);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        public delegate uint Select(void* instance, RlvViewer* viewer, RlvBatch* batch);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        public delegate void Prioritize(void* instance, RlvViewer* viewer, RlvBatch* batch, float* priorities);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        public delegate uint Hold(void* instance, RlvViewer* viewer, RlvBatch* batch, uint* sinceSent);

        public static T Target<T>(void* user) => (T)GCHandle.FromIntPtr((IntPtr)user).Target!;
    }
}

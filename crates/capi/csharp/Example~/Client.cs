using System;
using System.Collections.Generic;
using System.Numerics;

namespace Relevancy.Example
{
    /// <summary>A client, which needs no native library.</summary>
    internal sealed class Client
    {
        private readonly PacketReceiver receiver = new();

        public Client(ConnectionId connection, Vector3 eye, Random random) =>
            (Connection, Eye, Down, Up) = (connection, eye, new Link(random), new Link(random));

        public ConnectionId Connection { get; }

        public Vector3 Eye { get; }

        public Link Down { get; }

        public Link Up { get; }

        /// <summary>Each object's position, by its id on the wire.</summary>
        public Dictionary<uint, Vector3> Copies { get; } = new();

        public void Step(int tick)
        {
            foreach (byte[] packet in Down.Receive(tick))
            {
                if (receiver.Accept(Wire.ReadHeader(packet)))
                {
                    Wire.Apply(packet, Copies);
                }
            }
            if (receiver.Acks is Acks acks)
            {
                var bytes = new byte[Acks.Size];
                acks.ToBytes(bytes);
                Up.Send(tick, bytes);
            }
        }
    }
}

using System;
using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    /// <summary>Writes one client's items.</summary>
    public delegate void OutboxWriter(Outbox outbox);

    /// <summary>Writes an item, and returns the bytes that it took.</summary>
    public delegate int ItemWriter(in Item item);

    /// <summary>Writes an item at the start of <paramref name="space"/>, or returns false if it does not fit.</summary>
    public delegate bool PacketWriter(in Item item, Span<byte> space, out int written);

    /// <summary>What to send one client, most urgent first. Stop at any point: the rest stays pending.</summary>
    public readonly unsafe ref struct Outbox
    {
        private readonly Replicator? net;

        // It is null unless the outbox is lent. Calls then go through the replicator, which is slower.
        private readonly RlvSender* sender;
        private readonly long loan;

        internal Outbox(Replicator net, ConnectionId connection)
        {
            this = default;
            this.net = net;
            Connection = connection;
        }

        internal Outbox(Replicator net, RlvSender* sender, long loan)
        {
            ulong connection;
            Status.Check(rlv_sender_connection(sender, &connection));
            this.net = net;
            this.sender = sender;
            this.loan = loan;
            Connection = new ConnectionId(connection);
        }

        /// <summary>The client that it writes to.</summary>
        public ConnectionId Connection { get; }

        /// <summary>The world, which can be read while outboxes are lent.</summary>
        public World World
        {
            get
            {
                if (!IsLent)
                {
                    return net!.World;
                }
                RlvWorld* world;
                Check(rlv_sender_world(sender, &world));
                return new World(net, world, loan);
            }
        }

        /// <summary>With <c>delivery: Acked</c>, the id of the packet being written.</summary>
        public PacketId PacketId
        {
            get
            {
                ulong id;
                Check(IsLent ? rlv_sender_packet_id(sender, &id) : rlv_outbox_packet_id(Handle, Connection.Bits, &id));
                return new PacketId(id);
            }
        }

        /// <summary>Every native call asks this first, so it is also where a stale outbox is refused.</summary>
        private bool IsLent
        {
            get
            {
                (net ?? throw new InvalidOperationException("This outbox is from no replicator.")).CheckLoan(loan);
                return sender != null;
            }
        }

        private ReplicatorHandle Handle => net!.Handle;

        /// <summary>Gets the item to write next, if any. It stays on offer until it is sent or skipped.</summary>
        public bool NextItem(out Item item)
        {
            var raw = new RlvItem { size = (uint)sizeof(RlvItem) };
            Check(IsLent ? rlv_sender_next(sender, &raw) : rlv_outbox_next(Handle, Connection.Bits, &raw));
            item = new Item(raw);
            return raw.kind != RLV_ITEM_NONE;
        }

        /// <summary>Says that the item on offer was written. With none on offer, it does nothing.</summary>
        public void Sent(int bytes) =>
            Check(IsLent ? rlv_sender_sent(sender, Size(bytes)) : rlv_outbox_sent(Handle, Connection.Bits, Size(bytes)));

        /// <summary>Passes over the item on offer, which stays pending for the next tick.</summary>
        public void Skip() => Check(IsLent ? rlv_sender_skip(sender) : rlv_outbox_skip(Handle, Connection.Bits));

        /// <summary>Takes the game's other traffic to this client, such as headers, out of its budget.</summary>
        public void Charge(int bytes) => Check(
            IsLent ? rlv_sender_charge(sender, Size(bytes)) : rlv_outbox_charge(Handle, Connection.Bits, Size(bytes)));

        /// <summary>Whether the client is sure to have an object by the time that it applies what is written next.</summary>
        public bool SurelyHolds(ObjectId id)
        {
            uint result;
            Check(IsLent
                ? rlv_sender_surely_holds(sender, id.Bits, &result)
                : rlv_outbox_surely_holds(Handle, Connection.Bits, id.Bits, &result));
            return result != 0;
        }

        /// <summary>
        /// Ends the packet being written, and returns its id. There is none if the packet is empty, or delivery is
        /// not <c>Acked</c>.
        /// </summary>
        public PacketId? ClosePacket()
        {
            if (IsLent)
            {
                uint any;
                ulong id;
                Check(rlv_sender_close_packet(sender, &any, &id));
                return any != 0 ? new PacketId(id) : null;
            }
            // This function gives no id, so look at whether it uses one up.
            PacketId open = PacketId;
            Check(rlv_outbox_close_packet(Handle, Connection.Bits));
            return PacketId != open ? open : null;
        }

        /// <summary>
        /// Takes as many items as the span and the budget allow, and returns their number. Each counts as sent, so
        /// the game must write them all. From a lent outbox this is one native call, and the fastest way.
        /// </summary>
        public int Take(in ItemSizes sizes, Span<Item> items)
        {
            if (!IsLent || items.IsEmpty)
            {
                int taken = 0;
                while (taken < items.Length && NextItem(out items[taken]))
                {
                    Sent(checked((int)sizes.Of(items[taken++].Kind)));
                }
                return taken;
            }
            RlvItemSizes rawSizes = sizes.ToRaw();
            nuint count;
            fixed (Item* list = items)
            {
                var raw = (RlvItem*)list;
                raw->size = (uint)sizeof(RlvItem);
                Check(rlv_sender_take(sender, &rawSizes, raw, (nuint)items.Length, &count));
            }
            return (int)count;
        }

        /// <summary>Hands every item that the budget allows to <paramref name="write"/>.</summary>
        public void Drain(ItemWriter write)
        {
            _ = write ?? throw new ArgumentNullException(nameof(write));
            while (NextItem(out Item item))
            {
                Sent(write(item));
            }
        }

        /// <summary>
        /// Has <paramref name="write"/> append items to a packet until the next does not fit, and closes it.
        /// Returns whether it holds any, so call it until it returns false. An item that is too long for any
        /// packet is skipped, with a warning.
        /// </summary>
        /// <param name="packet">Room for the longest packet.</param>
        /// <param name="length">The length of the header, which is not charged, and afterwards of the packet.</param>
        /// <param name="write">It gets an item that did not fit again, for the next packet.</param>
        public bool FillPacket(Span<byte> packet, ref int length, PacketWriter write)
        {
            _ = write ?? throw new ArgumentNullException(nameof(write));
            if ((uint)length > (uint)packet.Length)
            {
                throw Status.Invalid($"a header of {length} bytes does not fit in {packet.Length}");
            }
            bool any = false;
            while (NextItem(out Item item))
            {
                Span<byte> space = packet.Slice(length);
                if (write(item, space, out int written))
                {
                    if (written > space.Length)
                    {
                        throw Status.Invalid($"the writer reports {written} bytes, and had room for {space.Length}");
                    }
                    Sent(written);
                    length += written;
                    any = true;
                }
                else if (any)
                {
                    break;
                }
                else
                {
                    Skip();
                    Library.Warn($"the {item.Kind} of {item.Id} does not fit in {packet.Length} bytes");
                }
            }
            ClosePacket();
            return any;
        }

        private static nuint Size(int bytes) =>
            bytes >= 0 ? (nuint)bytes : throw Status.Invalid("a number of bytes cannot be negative");

        private void Check(int status)
        {
            // A sender points into the replicator, which must not be finalized during the call.
            GC.KeepAlive(net);
            Status.Check(status);
        }
    }
}

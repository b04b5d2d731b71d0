using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    public sealed unsafe partial class Replicator
    {
        /// <summary>Adds a client, with no view yet.</summary>
        public ConnectionId Connect()
        {
            ulong result;
            Status.Check(rlv_connect(handle, &result));
            return new ConnectionId(result);
        }

        /// <summary>
        /// Adds a split-screen player to a client. The parent uses the child's views, and gets all the output.
        /// </summary>
        public ConnectionId ConnectChild(ConnectionId parent)
        {
            ulong result;
            Status.Check(rlv_connect_child(handle, parent.Bits, &result));
            return new ConnectionId(result);
        }

        /// <summary>Adds a client that uses the views of all others as well as its own, to record a match.</summary>
        public ConnectionId ConnectReplay()
        {
            ulong result;
            Status.Check(rlv_connect_replay(handle, &result));
            return new ConnectionId(result);
        }

        /// <summary>Removes a client and its children from every owner, audience, group and override.</summary>
        public void Disconnect(ConnectionId connection) =>
            Status.Check(rlv_disconnect(handle, connection.Bits));

        /// <summary>
        /// Limits how many root objects are in a connection's scope only because they are in range. null lifts the
        /// limit.
        /// </summary>
        public void SetCap(ConnectionId connection, uint? objects) =>
            Status.Check(rlv_set_cap(handle, connection.Bits, Sentinels.Of(objects, nameof(objects))));

        /// <summary>Sets the bytes a tick that a connection may be sent, or with null lifts the limit.</summary>
        public void SetBudget(ConnectionId connection, uint? bytes) =>
            Status.Check(rlv_set_budget(handle, connection.Bits, Sentinels.Of(bytes, nameof(bytes))));

        /// <summary>Has a connection see what a player sees as well, or with null stop.</summary>
        public void Spectate(ConnectionId connection, ConnectionId? player) =>
            Status.Check(rlv_spectate(handle, connection.Bits, Sentinels.Of(player?.Bits, nameof(player))));

        /// <summary>
        /// Sets the ticks before it could see an object at which a connection is sent it. More than the config's
        /// <c>max_look_ahead</c> counts as that much. null returns to the config's <c>look_ahead</c>.
        /// </summary>
        public void SetLookAhead(ConnectionId connection, uint? ticks) =>
            Status.Check(rlv_set_look_ahead(handle, connection.Bits, Sentinels.Of(ticks, nameof(ticks))));

        /// <summary>Removes the view in a slot, if there is one.</summary>
        public void RemoveView(ConnectionId connection, uint slot) =>
            Status.Check(rlv_remove_view(handle, connection.Bits, slot));

        /// <summary>Lets a budget follow its link, or with null stops that. It needs <c>delivery: Acked</c>.</summary>
        public void SetBudgetControl(ConnectionId connection, BudgetControl? control)
        {
            BudgetControl bounds = control.GetValueOrDefault();
            if (control.HasValue && bounds.Max == 0)
            {
                throw Status.Invalid("a budget control's most must be above 0: pass null for none");
            }
            Status.Check(rlv_set_budget_control(handle, connection.Bits, bounds.Min, bounds.Max));
        }

        /// <summary>Sets a connection's view in slot 0, which is the only one that most games use.</summary>
        public void SetView(ConnectionId connection, in View view) => SetViewSlot(connection, 0, view);

        /// <summary>Sets the view in one of a connection's slots.</summary>
        public void SetViewSlot(ConnectionId connection, uint slot, in View view)
        {
            RlvView raw = view.ToRaw();
            Status.Check(rlv_set_view(handle, connection.Bits, slot, &raw));
        }
    }
}

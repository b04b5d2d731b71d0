using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    public sealed unsafe partial class Replicator
    {
        /// <summary>Adds an empty group that allows nobody. Its name is unique, or null to have one made up.</summary>
        public GroupId CreateGroup(GroupKind kind, string? name = null)
        {
            ulong result;
            fixed (byte* nameText = Text.EncodeOrNull(name, nameof(name)))
            {
                Status.Check(rlv_create_group(handle, (uint)kind, nameText, &result));
            }
            return new GroupId(result);
        }

        /// <summary>Finds the group with a name.</summary>
        public GroupId FindGroup(string name)
        {
            ulong result;
            fixed (byte* nameText = Text.Encode(name, nameof(name)))
            {
                Status.Check(rlv_find_group(handle, nameText, &result));
            }
            return new GroupId(result);
        }

        /// <summary>Removes a group and its effect. Its members live on.</summary>
        public void DestroyGroup(GroupId group) =>
            Status.Check(rlv_destroy_group(handle, group.Bits));

        /// <summary>Removes every member of a group.</summary>
        public void ClearGroup(GroupId group) =>
            Status.Check(rlv_clear_group(handle, group.Bits));

        /// <summary>Changes what a group does. It keeps its members and statuses.</summary>
        public void SetGroupKind(GroupId group, GroupKind kind) =>
            Status.Check(rlv_set_group_kind(handle, group.Bits, (uint)kind));

        /// <summary>
        /// Says whether a group allows the connections whose status in it was never set, including those that
        /// connect later.
        /// </summary>
        public void SetGroupDefault(GroupId group, bool allow) =>
            Status.Check(rlv_set_group_default(handle, group.Bits, allow ? 1u : 0u));

        /// <summary>Sets the detail tier at which an inclusion group shows its members. It starts at 0.</summary>
        public void SetGroupTier(GroupId group, uint tier) =>
            Status.Check(rlv_set_group_tier(handle, group.Bits, tier));

        /// <summary>Adds an object to a group, unless it is a member.</summary>
        public void AddToGroup(GroupId group, ObjectId id) =>
            Status.Check(rlv_add_to_group(handle, group.Bits, id.Bits));

        /// <summary>Removes an object from a group, if it is a member.</summary>
        public void RemoveFromGroup(GroupId group, ObjectId id) =>
            Status.Check(rlv_remove_from_group(handle, group.Bits, id.Bits));

        /// <summary>Says whether a group allows a connection.</summary>
        public void Allow(GroupId group, ConnectionId connection, bool allow) =>
            Status.Check(rlv_allow(handle, group.Bits, connection.Bits, allow ? 1u : 0u));

        /// <summary>As <c>Allow</c>, for every present connection. Later ones get the group's default.</summary>
        public void AllowAll(GroupId group, bool allow) =>
            Status.Check(rlv_allow_all(handle, group.Bits, allow ? 1u : 0u));

        /// <summary>Removes the view in one of a group's slots, if there is one.</summary>
        public void RemoveGroupView(GroupId group, uint slot) =>
            Status.Check(rlv_remove_group_view(handle, group.Bits, slot));

        /// <summary>Sets the view in one of a group's slots. It serves every connection that the group allows.</summary>
        public void SetGroupView(GroupId group, uint slot, in View view)
        {
            RlvView raw = view.ToRaw();
            Status.Check(rlv_set_group_view(handle, group.Bits, slot, &raw));
        }
    }
}

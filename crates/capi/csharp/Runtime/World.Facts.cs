using System;
using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    public readonly unsafe ref partial struct World
    {
        /// <summary>The number of the last tick. During a tick, it is that tick's number.</summary>
        public ulong Tick
        {
            get
            {
                ulong result;
                Check(rlv_world_tick(Pointer, &result));
                return result;
            }
        }

        /// <summary>The config as RON text, with the classes that have been added.</summary>
        public string ConfigToRon()
        {
            RlvWorld* world = Pointer;
            string result = Text.Read((text, capacity, count) =>
                rlv_world_config(world, text, capacity, count));
            GC.KeepAlive(net);
            return result;
        }

        /// <summary>The number of classes.</summary>
        public uint ClassCount
        {
            get
            {
                uint result;
                Check(rlv_class_count(Pointer, &result));
                return result;
            }
        }

        /// <summary>A class's name.</summary>
        public string ClassName(ClassId classId)
        {
            RlvWorld* world = Pointer;
            string result = Text.Read((text, capacity, count) =>
                rlv_class_name(world, classId.Index, text, capacity, count));
            GC.KeepAlive(net);
            return result;
        }

        /// <summary>Reads what is known of a live object.</summary>
        public ObjectInfo GetObject(ObjectId id)
        {
            var result = new RlvObjectInfo { size = (uint)sizeof(RlvObjectInfo) };
            Check(rlv_get_object(Pointer, id.Bits, &result));
            return new ObjectInfo(result);
        }

        /// <summary>Reads an object's settings for one connection.</summary>
        public ObjectOverrides GetOverrides(ObjectId id, ConnectionId connection)
        {
            var result = new RlvOverrides { size = (uint)sizeof(RlvOverrides) };
            Check(rlv_get_overrides(Pointer, id.Bits, connection.Bits, &result));
            return new ObjectOverrides(result);
        }

        /// <summary>The order of a dependency, which must exist.</summary>
        public DependencyOrder DependencyOrder(ObjectId id, ObjectId on)
        {
            uint result;
            Check(rlv_dependency_order(Pointer, id.Bits, on.Bits, &result));
            return (DependencyOrder)result;
        }

        /// <summary>Reads what is known of a connection.</summary>
        public ConnectionInfo GetConnection(ConnectionId connection)
        {
            var result = new RlvConnectionInfo { size = (uint)sizeof(RlvConnectionInfo) };
            Check(rlv_get_connection(Pointer, connection.Bits, &result));
            return new ConnectionInfo(result);
        }

        /// <summary>Reads what is known of a group.</summary>
        public GroupInfo GetGroup(GroupId group)
        {
            var result = new RlvGroupInfo { size = (uint)sizeof(RlvGroupInfo) };
            Check(rlv_get_group(Pointer, group.Bits, &result));
            return new GroupInfo(result);
        }

        /// <summary>A group's name.</summary>
        public string GroupName(GroupId group)
        {
            RlvWorld* world = Pointer;
            string result = Text.Read((text, capacity, count) =>
                rlv_group_name(world, group.Bits, text, capacity, count));
            GC.KeepAlive(net);
            return result;
        }

        /// <summary>Whether an object is one of a group's members.</summary>
        public bool GroupContains(GroupId group, ObjectId id)
        {
            uint result;
            Check(rlv_group_contains(Pointer, group.Bits, id.Bits, &result));
            return result != 0;
        }

        /// <summary>Whether a group allows a connection: by its status, a child's, or the default.</summary>
        public bool GroupAllows(GroupId group, ConnectionId connection)
        {
            uint result;
            Check(rlv_group_allows(Pointer, group.Bits, connection.Bits, &result));
            return result != 0;
        }

        /// <summary>Reads what is known of an occluder.</summary>
        public OccluderInfo GetOccluder(OccluderId occluder)
        {
            var result = new RlvOccluderInfo { size = (uint)sizeof(RlvOccluderInfo) };
            Check(rlv_get_occluder(Pointer, occluder.Bits, &result));
            return new OccluderInfo(result);
        }

        /// <summary>An occluder's name.</summary>
        public string OccluderName(OccluderId occluder)
        {
            RlvWorld* world = Pointer;
            string result = Text.Read((text, capacity, count) =>
                rlv_occluder_name(world, occluder.Bits, text, capacity, count));
            GC.KeepAlive(net);
            return result;
        }

        /// <summary>Lists every live object.</summary>
        public ReadOnlySpan<ObjectId> Objects(ref ObjectId[] buffer) =>
            List(RLV_LIST_OBJECTS, 0, ref buffer);

        /// <summary>Lists every connection.</summary>
        public ReadOnlySpan<ConnectionId> Connections(ref ConnectionId[] buffer) =>
            List(RLV_LIST_CONNECTIONS, 0, ref buffer);

        /// <summary>Lists every group.</summary>
        public ReadOnlySpan<GroupId> Groups(ref GroupId[] buffer) =>
            List(RLV_LIST_GROUPS, 0, ref buffer);

        /// <summary>Lists every occluder.</summary>
        public ReadOnlySpan<OccluderId> Occluders(ref OccluderId[] buffer) =>
            List(RLV_LIST_OCCLUDERS, 0, ref buffer);

        /// <summary>Lists an object's own subobjects.</summary>
        public ReadOnlySpan<ObjectId> Subobjects(ObjectId id, ref ObjectId[] buffer) =>
            List(RLV_LIST_SUBOBJECTS, id.Bits, ref buffer);

        /// <summary>Lists the objects that an object depends on.</summary>
        public ReadOnlySpan<ObjectId> Dependencies(ObjectId id, ref ObjectId[] buffer) =>
            List(RLV_LIST_DEPENDENCIES, id.Bits, ref buffer);

        /// <summary>Lists the objects that depend on an object.</summary>
        public ReadOnlySpan<ObjectId> Dependents(ObjectId id, ref ObjectId[] buffer) =>
            List(RLV_LIST_DEPENDENTS, id.Bits, ref buffer);

        /// <summary>Lists the groups that an object is in.</summary>
        public ReadOnlySpan<GroupId> GroupsOf(ObjectId id, ref GroupId[] buffer) =>
            List(RLV_LIST_GROUPS_OF, id.Bits, ref buffer);

        /// <summary>Lists the connections that an object's audience names.</summary>
        public ReadOnlySpan<ConnectionId> AudienceOf(ObjectId id, ref ConnectionId[] buffer) =>
            List(RLV_LIST_AUDIENCE, id.Bits, ref buffer);

        /// <summary>Lists a connection's split-screen children.</summary>
        public ReadOnlySpan<ConnectionId> Children(ConnectionId connection, ref ConnectionId[] buffer) =>
            List(RLV_LIST_CHILDREN, connection.Bits, ref buffer);

        /// <summary>Lists the root objects that a connection owns.</summary>
        public ReadOnlySpan<ObjectId> Owned(ConnectionId connection, ref ObjectId[] buffer) =>
            List(RLV_LIST_OWNED, connection.Bits, ref buffer);

        /// <summary>Lists a group's members.</summary>
        public ReadOnlySpan<ObjectId> Members(GroupId group, ref ObjectId[] buffer) =>
            List(RLV_LIST_MEMBERS, group.Bits, ref buffer);
    }
}

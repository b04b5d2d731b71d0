using Relevancy.Native;
using static Relevancy.Native.Imports;

namespace Relevancy
{
    public sealed unsafe partial class Replicator
    {
        /// <summary>
        /// Under RepGraph, routes a root object by hand. Each name is "node" or "node/entry", as "teams/red" is.
        /// </summary>
        public void SetRoute(ObjectId id, params string[] nodes)
        {
            using var texts = new TextList(nodes, nameof(nodes));
            Status.Check(rlv_set_route(handle, id.Bits, texts.Pointers, texts.Count));
        }

        /// <summary>
        /// Puts one of an <c>AlwaysRelevantForConnection</c> node's objects on a connection's list, or takes it
        /// off.
        /// </summary>
        public void SetListed(string node, ObjectId id, ConnectionId connection, bool listed)
        {
            fixed (byte* nodeText = Text.Encode(node, nameof(node)))
            {
                Status.Check(rlv_set_listed(handle, nodeText, id.Bits, connection.Bits, listed ? 1u : 0u));
            }
        }

        /// <summary>Puts a connection in one of a <c>Team</c> node's teams, or takes it out.</summary>
        public void SetTeam(string node, string team, ConnectionId connection, bool member)
        {
            fixed (byte* nodeText = Text.Encode(node, nameof(node)))
            fixed (byte* teamText = Text.Encode(team, nameof(team)))
            {
                Status.Check(rlv_set_team(handle, nodeText, teamText, connection.Bits, member ? 1u : 0u));
            }
        }

        /// <summary>
        /// Makes a <c>TearOffForConnection</c> node tear one of its objects off for a connection, on the next tick.
        /// </summary>
        public void TearOffThrough(string node, ObjectId id, ConnectionId connection)
        {
            fixed (byte* nodeText = Text.Encode(node, nameof(node)))
            {
                Status.Check(rlv_tear_off_through(handle, nodeText, id.Bits, connection.Bits));
            }
        }

        /// <summary>
        /// Under RepGraph, replaces the <c>bias</c> of an object's class, or with null goes back to that.
        /// </summary>
        public void SetBias(ObjectId id, float? bias)
        {
            float value = bias.GetValueOrDefault();
            Status.Check(rlv_set_bias(handle, id.Bits, bias.HasValue ? &value : null));
        }

        /// <summary>As <c>SetBias</c>, for <c>distance_scale</c>.</summary>
        public void SetDistanceScale(ObjectId id, float? scale)
        {
            float value = scale.GetValueOrDefault();
            Status.Check(rlv_set_distance_scale(handle, id.Bits, scale.HasValue ? &value : null));
        }

        /// <summary>As <c>SetBias</c>, for <c>starvation_scale</c>.</summary>
        public void SetStarvationScale(ObjectId id, float? scale)
        {
            float value = scale.GetValueOrDefault();
            Status.Check(rlv_set_starvation_scale(handle, id.Bits, scale.HasValue ? &value : null));
        }

        /// <summary>
        /// Under RepGraph, says whether an object may take the fast shared path, whatever its class says.
        /// </summary>
        public void SetFastShared(ObjectId id, bool on) =>
            Status.Check(rlv_set_fast_shared(handle, id.Bits, on ? 1u : 0u));

        /// <summary>Under RepGraph, reads an object's settings.</summary>
        public GraphSettings GraphSettingsOf(ObjectId id)
        {
            var result = new RlvGraphSettings { size = (uint)sizeof(RlvGraphSettings) };
            Status.Check(rlv_graph_settings_of(handle, id.Bits, &result));
            return new GraphSettings(result);
        }

        /// <summary>Under RepGraph, an object's route.</summary>
        public string[] RouteOf(ObjectId id)
        {
            return Text.ReadList((text, capacity, count) =>
                rlv_route_of(handle, id.Bits, text, capacity, count));
        }

        /// <summary>Whether an <c>AlwaysRelevantForConnection</c> node has an object on a connection's list.</summary>
        public bool IsListed(string node, ObjectId id, ConnectionId connection)
        {
            uint result;
            fixed (byte* nodeText = Text.Encode(node, nameof(node)))
            {
                Status.Check(rlv_is_listed(handle, nodeText, id.Bits, connection.Bits, &result));
            }
            return result != 0;
        }

        /// <summary>The teams of a <c>Team</c> node that a connection is in.</summary>
        public string[] TeamsOf(string node, ConnectionId connection)
        {
            byte[] name = Text.Encode(node, nameof(node));
            return Text.ReadList((text, capacity, count) =>
            {
                fixed (byte* nodeText = name)
                {
                    return rlv_teams_of(handle, nodeText, connection.Bits, text, capacity, count);
                }
            });
        }

        /// <summary>Under RepGraph, the number of objects in a node.</summary>
        public int ObjectsInNode(string node)
        {
            nuint result;
            fixed (byte* nodeText = Text.Encode(node, nameof(node)))
            {
                Status.Check(rlv_objects_in_node(handle, nodeText, &result));
            }
            return checked((int)result);
        }

        /// <summary>
        /// Under RepGraph, the graph as text: an outline for people, or else in Graphviz's DOT language.
        /// </summary>
        public string PrintGraph(bool asGraphviz)
        {
            return Text.Read((text, capacity, count) =>
                rlv_print_graph(handle, asGraphviz ? 1u : 0u, text, capacity, count));
        }
    }
}

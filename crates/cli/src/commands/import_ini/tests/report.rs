//! What the user is told, and in which order.

use super::*;

#[test]
fn what_needs_action_leads_and_each_reason_is_given_once() {
    let imported = import(&[
        "[/Script/IrisCore.ReplicationStateDescriptorConfig]",
        "+SupportsStructNetSerializerList=(StructName=A)",
        "+SupportsStructNetSerializerList=(StructName=B)",
        "[SystemSettings]\nnet.MaxRPCPerNetUpdate=9\nr.Fog=0",
        IP_DRIVER,
        "ConnectionTimeout=80\nRelevantTimeout=2",
        GRID,
        "ViewPosRelevancyFrameCount=1e9",
        BRIDGE,
        "+DeltaCompressionConfigs=(ClassName=Pawn)",
        "+FilterConfigs=(ClassName=Script, DynamicFilterName=NotRouted)",
        "+FilterConfigs=(ClassName=Info, DynamicFilterName=None, Colour=Red)",
        "+FilterConfigs=(ClassName=Score, DynamicFilterName=None)",
    ]);
    let expected = [
        "check: every client sees these Always classes: make OwnerOnly any that is bOnlyRelevantToOwner",
        "  1.ini:15: Info",
        "  1.ini:16: Score",
        "to do: nobody sees these Manual classes: show them with groups or dependencies",
        "  1.ini:14: Script",
        "changed: out of range, so 1024 is used",
        "  1.ini:11: ViewPosRelevancyFrameCount=1e9",
        "not carried over: the importer has no counterpart for these",
        "  1.ini:9: RelevantTimeout=2",
        "  1.ini:15: Colour=Red",
        "not about selection: ConnectionTimeout, DeltaCompressionConfigs, net.MaxRPCPerNetUpdate, SupportsStructNetSerializerList",
    ];
    assert_eq!(imported.report, expected);
}

#[test]
fn a_setting_that_is_left_out_comes_with_its_reason() {
    for (section, line, why) in [
        (GRID, "MinPos=(X=1,Y=1)", "make no box"),
        (GRID, "FilterProfiles=(ProfileName=Spare,CullDistance=5)", "no Spatial class"),
        (
            FILTERS,
            "NetObjectFilterDefinitions=(FilterName=A,ClassName=NopNetObjectFilter)",
            "no class",
        ),
        (GRAPH, "bEnableFastSharedPath=True", "no class"),
        ("[/Script/Engine.Player]", "ConfiguredInternetSpeed=5", "no counterpart"),
        ("[/Script/Race.Kart]", "bOnlyRelevantToOwner=True", "no counterpart"),
        ("[SystemSettingsEditor]", "net.Iris.UseIrisReplication=1", "no counterpart"),
        ("[Server DeviceProfile]", "CVars=Net.RepGraph.Frequency=1", "no counterpart"),
        ("[/Script/Engine.PlayerStateCountLimiterConfig]", "MaxObjectCount=9", "no counterpart"),
    ] {
        assert_eq!(import(&[section, line]).listed_under(why).last(), Some(&line));
    }
}

#[test]
fn a_removal_that_finds_nothing_is_reported() {
    let imported = import(&[BRIDGE, SPATIAL_PAWN, "-FilterConfigs=(ClassName=Pawn)"]);
    assert_eq!(imported.listed_under("to remove"), ["FilterConfigs=(ClassName=Pawn)"]);
}

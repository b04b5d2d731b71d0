//! Movement traces: what they mean, the forms they come in, and what is refused.

use std::collections::BTreeMap;

use proptest::prelude::*;
use relevancy::UpAxis;
use relevancy_sim::trace::{Columns, Decimal, Delimiter, Options, TimeUnit, Trace, TraceError};

const CLEAN: &str = "time,id,x,y\n0,a,1.5,-2\n0,b,1234.5,4\n0.5,a,5,6\n";

type Positions = BTreeMap<String, [f32; 3]>;

fn read_with(text: &str, options: &Options) -> Result<Trace, TraceError> {
    Trace::read(text.as_bytes(), options)
}

fn read(text: &str) -> Trace {
    read_with(text, &Options::default()).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

fn columns(text: &str) -> Options {
    Options::default().columns(text.parse::<Columns>().unwrap())
}

/// Who is where on each tick.
fn play(trace: &Trace) -> Vec<Positions> {
    let name = |id: u32| trace.tracks()[id as usize].name().to_owned();
    let (mut playback, mut now, mut ticks) = (trace.play(), Positions::new(), Vec::new());
    while let Some(step) = playback.next_step() {
        assert!(step.gone().iter().all(|&id| now.remove(&name(id)).is_some()));
        assert!(step.appeared().iter().all(|p| now.insert(name(p.id), p.position).is_none()));
        for moved in step.moved() {
            assert_ne!(now.insert(name(moved.id), moved.position).unwrap(), moved.position);
        }
        ticks.push(now.clone());
    }
    assert_eq!(ticks.len() as u64, trace.tick_count());
    ticks
}

fn xs(trace: &Trace, id: &str) -> Vec<Option<f32>> {
    play(trace).iter().map(|tick| tick.get(id).map(|position| position[0])).collect()
}

#[test]
fn times_are_interpolated() {
    let text = "time,id,x,y\n10,a,0,0\n11,a,8,0\n10.1,b,0,0\n10.6,b,10,0\n10.3,brief,7,0";
    let trace = read_with(text, &Options::default().tick_rate(4.0)).unwrap();
    assert_eq!(xs(&trace, "a"), [0.0, 2.0, 4.0, 6.0, 8.0].map(Some));
    assert_eq!(xs(&trace, "b"), [None, Some(3.0), Some(8.0), None, None]);
    assert_eq!(xs(&trace, "brief"), [None, None, Some(7.0), None, None]);
}

#[test]
fn rounded_times_keep_their_ticks() {
    let trace = read("time,id,x,y\n0,a,0,0\n0.033,a,1,0\n0.067,b,2,0\n0.133,b,2,0");
    assert_eq!(xs(&trace, "a"), [Some(0.0), Some(1.0), None, None, None]);
    assert_eq!(xs(&trace, "b"), [None, None, Some(2.0), Some(2.0), Some(2.0)]);
}

#[test]
fn positions_follow_the_scale_and_the_up_axis() {
    let first = |text, up_axis| {
        play(&read_with(text, &Options::default().scale(10.0).up_axis(up_axis)).unwrap())[0]["a"]
    };
    assert_eq!(first("tick,id,x,y\n0,a,1,2", UpAxis::Z), [10.0, 20.0, 0.0]);
    assert_eq!(first("tick,id,x,y\n0,a,1,2", UpAxis::Y), [10.0, 0.0, 20.0]);
    assert_eq!(first("tick,id,x,y,z\n0,a,1,2,3", UpAxis::Y), [10.0, 20.0, 30.0]);
}

#[test]
fn tracks_have_names_classes_and_viewers() {
    let huge = "99999999999999999999999";
    let text = format!("frame,id,x,y,class\n1,{huge},0,0,Bot\n0,10,0,0,\n0,9.0,0,0,\n1,9,1,0,Car");
    let trace = read_with(&text, &Options::default().viewers(2)).unwrap();
    let tracks = trace.tracks().iter().map(|t| (t.name(), t.class(), t.is_viewer(), t.moves()));
    let expected =
        [("9", "Car", false, true), ("10", "Pawn", true, false), (huge, "Bot", true, false)];
    assert_eq!(tracks.collect::<Vec<_>>(), expected);
    assert_eq!(trace.classes(), ["Bot", "Car", "Pawn"]);
}

#[test]
fn every_form_gives_the_clean_result() {
    let rows = CLEAN.split_once('\n').unwrap().1;
    for form in [
        &CLEAN.replace(',', "\t"),
        &CLEAN.replace(',', "  \t "),
        &CLEAN.replace(',', " , "),
        &CLEAN.replace(',', ";"),
        &CLEAN.replace(',', ";").replace('.', ","),
        &CLEAN.replace(',', " ").replace('.', ","),
        &CLEAN.replace('\n', ",\r\n,,,\r\n"),
        &CLEAN.replace('-', "−").replace("1234.5", "\"1,234.5\""),
        &format!("\u{feff}# {CLEAN}"),
        &format!("#{CLEAN}# done\n# 0,a,9,9\n"),
        &format!("Player x y over time\n{CLEAN}"),
        &format!("Match 7\nExported: \"today\n\n{CLEAN}"),
        &format!("# columns: time id x y\n{CLEAN}"),
        &format!("time,id,x,y\n#2nd of four runs\n{rows}"),
        &format!("sep=,\n```csv\n{CLEAN}```\n"),
        &format!("{CLEAN}\u{feff}{CLEAN}"),
        &format!("Timestamp,PlayerId,x_pos,Pos Y\n{rows}"),
        &format!("time,id,x,y\n# the time, id, x and y\n{rows}"),
        "Y;X;ID;T\n6;5;a;0,5\n4;1.234,5;b;0\n-2;1,5;a;0",
        "time;id;x;y\n0;a;1,5;-2\n0;b;1\u{a0}234,5;4\n5E-1;a;+5;6,000",
        "# time (ms) id x [m] y [m]\n0 a 1.5 -2\n0 b 1234.5 4\n500 a 5 6",
        "time\tid\tx\ty\n0 a 1.5 -2\n0 b 1234.5 4\n0.5 a 5 6",
        "# time, id, x, y\n0\ta\t1.5\t-2\n0\tb\t1234.5\t4\n0.5\ta\t5\t6",
        "TimeMs,id,x,y\n1700000000100,a,1.5,-2\n1700000000100,b,1234.5,4\n1700000000600,a,5,6",
        ",t,name,id,x,y\n0,0,\"A \"\"x\"\",\n\n#1\",a,1.5,-2\n1,0,,b,1234.5,4\n2,.5,, \"a\" ,5,6",
    ] {
        assert_eq!(read(form), read(CLEAN), "{form:?}");
    }
}

#[test]
fn options_settle_what_the_file_does_not() {
    let options = columns("id=Who, X=east,y=z,time=frame,class=")
        .delimiter(":".parse::<Delimiter>().unwrap())
        .decimal(Decimal::Comma)
        .time_unit(TimeUnit::Milliseconds);
    let text = "frame:who:East:y:z:class\n0:a:1,5:9:-2:A\n0:b:1.234,5:9:4:B\n500:a:5:9:6:C";
    assert_eq!(read_with(text, &options).unwrap(), read(CLEAN));
    for bad in ["id", "w=a", "id=", "x=a,y=a", "time=a,frame=b"] {
        assert!(bad.parse::<Columns>().is_err(), "{bad}");
    }
    assert!(read_with(CLEAN, &columns("z=up")).unwrap_err().message().contains("\"up\""));
    assert!(read_with(CLEAN, &Options::default().scale(f64::NAN)).is_err());
    assert!(read_with(CLEAN, &Options::default().tick_rate(0.0)).is_err());
}

#[test]
fn columns_can_be_given_by_number_with_or_without_a_header() {
    let rows = CLEAN.split_once('\n').unwrap().1;
    for form in [
        rows,
        &rows.replace(',', "\t"),
        &rows.replace(',', "  ").replace('.', ","),
        &rows.replace(',', ";").replace('.', ","),
        &format!("Match 7\n\n# sampled at 2 Hz\n{}", rows.replace(',', " ")),
        &format!("when,who,east,north\n{rows}"),
        &format!("y,x,id,time\n{rows}"),
    ] {
        assert_eq!(read_with(form, &columns("time=1,id=2,x=3,y=4")), Ok(read(CLEAN)), "{form:?}");
    }
    assert_eq!(read_with(&CLEAN.replace("id", "who"), &columns("id=2")), Ok(read(CLEAN)));

    // The cells of a row are no titles, even if they are the numbers that were given.
    let trace = read_with("2 1 4 3\n1 2 3 4\n", &columns("frame=1,id=2,x=3,y=4")).unwrap();
    assert_eq!([xs(&trace, "1"), xs(&trace, "2")], [[None, Some(4.0)], [Some(3.0), None]]);
}

#[test]
fn a_header_of_numbers_is_read_by_its_titles_with_a_warning() {
    let rows = CLEAN.split_once('\n').unwrap().1;
    let indexed: String = rows.lines().map(|row| format!("9,{row}\n")).collect();
    for (text, flag) in [
        (format!("0,1,2,3\n{rows}"), "time=0,id=1,x=2,y=3"),
        (format!("0,1,2,3,4\n{indexed}"), "time=1,id=2,x=3,y=4"),
    ] {
        let trace = read_with(&text, &columns(flag)).unwrap();
        assert_eq!(trace.tracks(), read(CLEAN).tracks());
        assert!(trace.warnings()[0].starts_with("line 1 is taken as the header"));
    }
}

#[test]
fn wrong_column_numbers_are_refused() {
    for (text, flag, cause) in [
        ("10,7,8.5,3.5", "frame=0,id=1,x=2,y=3", "counted from 1"),
        ("10,7,8.5,3.5", "frame=1,id=2,x=3,y=5", r#"names "5", which is not there"#),
        ("10,7,8.5,3.5", "frame=1,id=2,x=8,y=9", "no row with numbers in the columns 1, 8 and 9"),
        ("10,7,,3.5\n11,7,1,2", "frame=1,id=2,x=3,y=4", r#"line 1: column "3" is empty"#),
        ("10,7,1,2\n11,7,1", "frame=1,id=2,x=3,y=4", "the row on line 1 has 4"),
        ("10,\"a\nb\",1,2\n11,7,1,2", "frame=1,id=2,x=3,y=4", "line 1: a quote is not closed"),
        (CLEAN, "x=y,y=4", r#"gives "y" to two fields"#),
    ] {
        let error = read_with(text, &columns(flag)).expect_err(flag).to_string();
        assert!(error.contains(cause), "{flag}: {error}");
    }
}

#[test]
fn looser_names_count_where_only_one_column_fits() {
    let rows = CLEAN.split_once('\n').unwrap().1;
    for header in
        ["time,participant_id,x_est,y_est", "t,SubjectID,ballX,ballY", "t,id,XEst (m),YEst (m)"]
    {
        assert_eq!(read(&format!("{header}\n{rows}")), read(CLEAN), "{header}");
    }
    let first = |text| play(&read(text))[0]["a"];
    assert_eq!(first("tick,id,x_est,y_est,z_vel,z_est\n0,a,1,2,9,3"), [1.0, 2.0, 3.0]);
    assert_eq!(
        first("tick,id,participant,x,y,x_est,y_est,z_est\n0,a,b,1,2,7,8,9"),
        [1.0, 2.0, 0.0]
    );
    for header in ["t,id,velX,velY", "t,id,x_est,y_goal", "t,id,x,y_rot", "t,id,index,entry"] {
        assert!(read_with(&format!("{header}\n{rows}"), &Options::default()).is_err(), "{header}");
    }
}

#[test]
fn every_open_column_is_reported_at_once_with_a_flag_that_works() {
    let rows = CLEAN.split_once('\n').unwrap().1;
    let text = format!("Match 7\ntime,who,to the east,north\n{rows}");
    let error = read_with(&text, &Options::default()).unwrap_err();
    assert!(error.line() == Some(2) && error.message().contains("for id, x, y."), "{error}");
    let flag = error.message().rsplit(' ').next().unwrap();
    assert_eq!(flag, "id=who,x=3,y=north");
    assert_eq!(read_with(&text, &columns(flag)), Ok(read(CLEAN)));

    let text = "n,who,x_est,y_est,x_true,y_true,id\n0,a,1,2,3,4,b";
    let error = read_with(text, &columns("id=who,class=kind")).unwrap_err().to_string();
    for part in ["for time", "could be the x", "could be the y", r#"names "kind""#] {
        assert!(error.contains(part), "{error}");
    }
    assert!(error.contains("--columns id=who,time=NAME,x=NAME,y=NAME,class=NAME"), "{error}");
}

#[test]
fn a_z_column_that_is_empty_throughout_is_absent() {
    for empty in ["", "NA", "nan"] {
        let text = format!("tick,id,x,y,z\n0,a,1,2,{empty}\n1,a,1,2,{empty}");
        let trace = read_with(&text, &Options::default().up_axis(UpAxis::Y)).unwrap();
        assert_eq!(play(&trace)[1]["a"], [1.0, 0.0, 2.0]);
    }
}

#[test]
fn a_pair_of_columns_for_each_player_is_named_as_the_cause() {
    for pairs in ["a_x,a_y,b_x,b_y", "x1,y1,x2,y2", "AnnX,AnnY,BobX,BobY", "x,y,x,y"] {
        let error =
            read_with(&format!("tick,{pairs}\n0,1,2,3,4"), &Options::default()).unwrap_err();
        assert!(error.message().contains("a pair of columns for each player"), "{error}");
    }
}

#[test]
fn a_mark_before_three_digits_follows_the_evidence() {
    let x = |text: &str| xs(&read(text), "a")[0].unwrap();
    assert_eq!(x("tick,id,x,y\n0,a,1.234,0"), 1.234);
    assert_eq!(x("tick;id;x;y\n0;a;1.234e1;0"), 12.34);
    assert_eq!(x("tick;id;x;y\n0;a;1,234;0"), 1.234);
    assert_eq!(x("tick;id;x;y\n0;a;1.234;0.5"), 1.234);
    assert_eq!(x("tick;id;x;y\n0;a;1.234;1.000,5"), 1234.0);
    let options = Options::default().decimal(Decimal::Comma);
    assert_eq!(xs(&read_with("tick;id;x;y\n0;a;1.234;0", &options).unwrap(), "a"), [Some(1234.0)]);
}

#[test]
fn refusals_name_the_line_and_the_cause() {
    for (text, line, cause) in [
        ("\n", None, "empty"),
        ("0,a,1,2", Some(1), "by number, counted from 1"),
        ("n,who,east,north\n0,7,1,2", Some(1), "--columns id=NAME,time=NAME,x=NAME,y=NAME"),
        ("Some words\nand more", None, "found no header"),
        ("time,id,x,y,z\n0,a,1,2,\n1,a,1,2,3", Some(2), "line 3 has one"),
        ("time,id,x,y,z\n0,a,1,2,3\n1,a,1,2,NaN", Some(3), "line 2 has one"),
        ("time,id,x,y\n", Some(1), "no rows"),
        ("Title\ntime,id,x,z\n0,a,1,2", Some(2), "--columns y=NAME"),
        ("time,frame,id,x,y\n0,0,a,1,2", Some(1), "--columns time=NAME (frame= if"),
        ("time,id,player,x,y\n0,0,a,1,2", Some(1), "--columns id=NAME"),
        ("time,id,x_m,y_cm\n0,a,1,2", Some(1), "different units"),
        ("time (min),id,x,y\n0,a,1,2", Some(1), "--time-unit"),
        ("timestamp,id,x,y\n0,a,1,2\n33,a,1,2", Some(1), "--time-unit"),
        ("time,id,x,y\n1700000000000,a,1,2", Some(1), "--time-unit"),
        ("time,id,x,y\nms,,m,m\n0,a,1,2", Some(2), "--time-unit"),
        ("time,id,x,y\n12:00:01,a,1,2", Some(2), "clock time"),
        ("time,id,x,y\n0,a,1,5,2,5", Some(2), "has 6 cells"),
        ("time,id,x,y,note\n0,a,1,2,\n1,a,1,5,2,", Some(3), "has 6 cells"),
        ("time id x y speed\n0 a 2 9", Some(2), "has 4 cells"),
        ("time,id,x,y\n0,a,NaN,2", Some(2), "not a finite number"),
        ("time,id,x,y\n0,a,1e39,2", Some(2), "too large"),
        ("time,id,x,y\n0,,1,2", Some(2), "\"id\" is empty"),
        ("time,id,x,y\n#N/A,a,1,2", Some(2), "not a number"),
        ("time,id,x,y\n#####,a,1,2", Some(2), "a row or a comment"),
        ("time,id,x,y\n0,a,\u{1b}[2J,2", Some(2), "\\u{1b}[2J"),
        ("id,time,x,y\n#7,0,1,2", Some(2), "a row or a comment"),
        ("time,id,x,y\n0,\"a,1,2\n1,a,1,2", Some(2), "never closed"),
        ("time,id,x,y\n0,\"a,1,2\n1,\"a,1,2", Some(2), "closing quote"),
        ("time;id;x;y\n0;a;1.234;2", Some(2), "--decimal"),
        ("time\tid\tx\ty\n0\ta\t1,234\t2", Some(2), "--decimal"),
        ("time;id;x;y\n0;a;1.5;2\n1;a;1,5;2", Some(3), "line 2 has a decimal point"),
        ("time,id,x,y\n0,a,1,2\n0,a,1,3", Some(3), "same moment on line 2"),
        ("time,id,x,y,class\n0,a,1,2,A\n1,a,1,2,B", Some(3), "\"A\" on line 2"),
        ("frame,id,x,y\n0.5,a,1,2", Some(2), "not a whole number"),
        ("frame,id,x,y\n1e300,a,1,2", Some(2), "too large"),
        ("frame,id,x,y\n0,a,1,2\n4000000000,b,1,2", Some(3), "between line 2 and"),
        ("time_s,id,x,y\n-1e308,a,1,2\n1e308,a,1,2", Some(3), "between line 2 and"),
        ("frame,id,x,y\n0,a,1,2\n9e5,a,1,2\n17e5,a,1,2", Some(3), "too few"),
    ] {
        let error = read_with(text, &Options::default()).expect_err(text);
        assert!(error.line() == line && error.message().contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn many_long_lives_in_few_rows_are_refused() {
    let rows: String = (0..100).map(|id| format!("0,{id},0,0\n900000,{id},1,1\n")).collect();
    let error = read_with(&format!("frame,id,x,y\n{rows}"), &Options::default()).unwrap_err();
    assert!(error.message().contains("90000000 positions"), "{error}");
}

/// So many ids, each sampled at these frames.
fn crowd(ids: u32, frames: impl Iterator<Item = u32>) -> String {
    let rows = frames.flat_map(|frame| (0..ids).map(move |id| format!("{frame},{id},0,0\n")));
    format!("frame,id,x,y\n{}", rows.collect::<String>())
}

#[test]
fn too_many_pairs_for_the_rows_are_refused_until_there_are_fewer_viewers() {
    for (text, cause) in [
        (crowd(20_000, 0..1), "400000000 pairs of a viewer and an id on tick 1"),
        (crowd(1000, [0, 9999].into_iter()), "10000000000 pairs of a viewer and an id in all"),
    ] {
        let error = read_with(&text, &Options::default()).map(drop).unwrap_err();
        assert!(
            error.message().contains(cause) && error.message().contains("--viewers"),
            "{error}"
        );
        assert!(read_with(&text, &Options::default().viewers(50)).is_ok());
    }
}

#[test]
fn a_thousand_players_sampled_every_few_seconds_are_read() {
    let ten_minutes = (0..=18_000).step_by(150);
    assert_eq!(read(&crowd(1000, ten_minutes)).tick_count(), 18_001);
}

#[test]
fn likely_mistakes_are_warned_of() {
    let trace = read("time,id,x,y,height\n0,ann,0,0,1\n0,Ann,0,0,1\n0,é,0,0,1\n1,e\u{301},0,0,1");
    assert_eq!(trace.tracks().len(), 3);
    assert!(matches!(trace.warnings(), [ids, z] if ids.contains("\"Ann\"") && z.contains("z=")));
    assert!(read(CLEAN).warnings().is_empty());
}

fn odd_cell() -> impl Strategy<Value = String> {
    prop_oneof![
        20 => "-?[0-9]{1,2}",
        2 => "-?[0-9]{1,3}[.,]?[0-9]{0,3}(e-?[0-9]{1,3})?",
        1 => "[\"#,;. \t\n−é(e0-]{0,4}",
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1_000,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn frames_in_any_order_match_a_naive_lookup(
        samples in prop::collection::btree_map((0..4u8, -9..9i32), 0..3u8, 1..20)
            .prop_flat_map(|map| Just(Vec::from_iter(map)).prop_shuffle())
    ) {
        let rows = samples.iter().map(|((id, frame), x)| format!("{frame},{id},{x},0\n"));
        let trace = read(&format!("frame,id,x,y\n{}", rows.collect::<String>()));
        let frames = || samples.iter().map(|((_, frame), _)| *frame);
        for id in 0..4 {
            let own = || samples.iter().filter(|((other, _), _)| *other == id);
            let expected = (frames().min().unwrap()..=frames().max().unwrap()).map(|now| {
                let (_, x) = own().filter(|((_, frame), _)| *frame <= now).max()?;
                own().any(|((_, frame), _)| *frame >= now).then_some(f32::from(*x))
            });
            prop_assert_eq!(xs(&trace, &id.to_string()), expected.collect::<Vec<_>>());
        }
    }

    #[test]
    fn odd_tables_are_refused_or_play_within_bounds(
        header in "#? ?(time|frame|t_ns|ts),id,x,y|id,tick,x,y|[a-z(\"é,]{0,12}",
        delimiter in "[,; \t]",
        rows in prop::collection::vec(prop::collection::vec(odd_cell(), 4), 0..6),
    ) {
        let rows = rows.iter().map(|row| format!("\n{}", row.join(&delimiter)));
        let text = header.replace(',', &delimiter) + &rows.collect::<String>();
        match read_with(&text, &Options::default()) {
            Ok(trace) => {
                prop_assert!((1..1_010_000).contains(&trace.tick_count()));
                let mut playback = trace.play();
                while let Some(step) = playback.next_step() {
                    let placements = step.appeared().iter().chain(step.moved());
                    prop_assert!(placements.flat_map(|p| p.position).all(f32::is_finite));
                }
            }
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }
}

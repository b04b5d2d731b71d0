//! Levels as people export them.

use relevancy::Geometry;
use relevancy_sim::level::Level;

fn read(text: &str) -> Level {
    Level::read(text.as_bytes(), 1.0).unwrap_or_else(|error| panic!("{error} in {text}"))
}

/// The area of a mesh that lies in the plane z = 0.
fn area(level: &Level) -> f32 {
    let Geometry::Mesh { vertices, triangles } = &level.geometry else { panic!("{level:?}") };
    let areas = triangles.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|at| vertices[at as usize]);
        ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).abs() / 2.0
    });
    areas.sum()
}

#[test]
fn a_table_reads_the_same_in_each_dialect() {
    for text in [
        "x1,y1,x2,y2\n0,1.5,2,3\n",
        "0,1.5,2,3",
        "\u{feff}# walls\r\n\r\nX1;Y1;X2;Y2\r\n0;1,5;2;3\r\n",
        "x_2\ty_2\tx_1\ty_1\n2\t3\t0\t1.5\n",
        "\"x1\",\"y1\",\"x2\",\"y2\"\n\"0\",\"1.5\",\"2\",\"3\"\n",
    ] {
        let level = read(text);
        assert_eq!(level.geometry, Geometry::Walls(vec![[0.0, 1.5, 2.0, 3.0]]), "{text}");
        assert_eq!(level.warnings, [""; 0]);
    }
}

#[test]
fn a_column_that_may_say_that_a_wall_is_open_gets_a_warning() {
    let warnings = read("x1,y1,x2,y2,solid\n0,0,1,1,0\n").warnings;
    assert!(matches!(&warnings[..], [only] if only.contains("solid")), "{warnings:?}");
}

#[test]
fn the_notch_of_a_concave_face_stays_open() {
    // A wall of 3 by 2 with a doorway of 1 by 1. A fan from any of its corners has more area.
    let corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 2 1 0\nv 2 0 0\nv 3 0 0\nv 3 2 0\nv 0 2 0\n";
    assert_eq!(area(&read(&format!("{corners}f 1 2 3 4 5 6 7 8\n"))), 5.0);
}

#[test]
fn only_the_faces_of_an_obj_file_count() {
    let text = "mtllib missing.mtl\no Wall\nv 0 0 0\nv 2 0 0\nv 2 2 0 # corner\nv 0 2 0\n\
        usemtl Brick\nf 1/7/7 2/7/7 \\\n 3/7/7\nl 1 3\no Other\nf -4 -2 -1\n";
    assert_eq!(area(&read(text)), 4.0);
    assert_eq!(area(&Level::read(text.as_bytes(), 10.0).unwrap()), 400.0);
}

#[test]
fn a_bad_level_names_its_cause() {
    for (text, line, cause) in [
        ("", None, "empty"),
        ("x1,y1,x2,y2\n", None, "no wall"),
        ("tick,id,x,y\n1,1,0,0\n", Some(1), "an OBJ file, or a table"),
        ("x1,y1,x2,y2\n0,0,1,1\n0,0,one,1\n", Some(3), "x2 is \"one\""),
        ("x1,y1,x2,y2\n0,0,1\n", Some(2), "y2"),
        ("x1,y1,x2,y2\n0,0,1,1,5\n", Some(2), "5 cells"),
        ("x1,y1,x2,y2\n0,0,1,NaN\n", Some(2), "not a finite number"),
        ("x1,y1,x2,y2\n0,0,1,1e20\n", None, "1e12"),
        ("v 0 0 0\n", None, "no face"),
        ("v 0 0 0\nv 1,5 0 0\n", Some(2), "three numbers"),
        ("v 0 0 0\n\nf 1 x 1\n", Some(3), "numbers of vertices"),
        ("v 0 0 0\nf 1 2 3\n", None, "vertex that the file lacks"),
        ("v 0 0 nan\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", None, "NaN"),
    ] {
        let error = Level::read(text.as_bytes(), 1.0).expect_err(text);
        assert!(error.line() == line && error.message().contains(cause), "{text}: {error}");
    }
}

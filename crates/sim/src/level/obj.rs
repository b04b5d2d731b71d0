//! The faces of a Wavefront OBJ file, as one mesh.

use earcut::Earcut;
use glam::{DVec3, Vec3};
use relevancy::Geometry;
use tobj::{LoadError, LoadOptions};

use super::LevelError;

pub(super) fn read(lines: &[String], scale: f64) -> Result<Geometry, LevelError> {
    let text = vertices_and_faces(lines);
    let mut unread = text.as_bytes();
    // Its own triangles are fans, which would wall up the notch of a concave face.
    let options = LoadOptions { triangulate: false, ..LoadOptions::default() };
    let loaded = tobj::load_obj_buf(&mut unread, &options, |_| Err(LoadError::OpenFileFailed));
    let (models, _) = loaded.map_err(|error| {
        let line = text[..text.len() - unread.len()].lines().count() as u64;
        if error == LoadError::FaceVertexOutOfBounds {
            LevelError::new(None, "a face has a vertex that the file lacks; they count from 1")
        } else if error == LoadError::FaceParseError {
            LevelError::new(line, "`f` needs the numbers of vertices")
        } else {
            LevelError::new(line, "`v` needs three numbers, with decimal points")
        }
    })?;

    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for tobj::Model { mesh, .. } in models {
        let first = vertices.len() as u32;
        let points = mesh.positions.as_chunks::<3>().0.iter();
        vertices.extend(points.map(|point| point.map(|it| (f64::from(it) * scale) as f32)));
        let indices: Vec<_> = mesh.indices.iter().map(|index| first + index).collect();
        let mut rest = indices.as_slice();
        // It lists no sizes if all are triangles.
        let mut sizes = mesh.face_arities.iter().map(|&size| size as usize);
        while !rest.is_empty() {
            let Some(face) = rest.split_off(..sizes.next().unwrap_or(3)) else { break };
            triangulate(face, &vertices, &mut triangles);
        }
    }
    if triangles.is_empty() {
        return Err(LevelError::new(
            None,
            "the OBJ file has no face; export meshes, not curves or points",
        ));
    }
    Ok(Geometry::Mesh { vertices, triangles })
}

/// The lines that give geometry, each in its place. Materials and textures need not be right.
fn vertices_and_faces(lines: &[String]) -> String {
    let mut text = String::new();
    let mut statement = String::new();
    for line in lines {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        statement += line.trim_end_matches('\\');
        statement.push(' ');
        if !line.ends_with('\\') {
            if matches!(statement.split_whitespace().next(), Some("v" | "f")) {
                text += &statement;
            }
            statement.clear();
        }
        text.push('\n');
    }
    text
}

fn triangulate(face: &[u32], vertices: &[[f32; 3]], triangles: &mut Vec<[u32; 3]>) {
    if let Ok(triangle) = face.try_into() {
        return triangles.push(triangle);
    }
    let points: Vec<_> =
        face.iter().map(|&at| Vec3::from(vertices[at as usize]).as_dvec3()).collect();
    let normal: DVec3 =
        points.windows(2).map(|it| (it[0] - points[0]).cross(it[1] - points[0])).sum();
    // A number that is not finite is refused with the whole mesh.
    if !normal.is_finite() {
        return;
    }
    let dropped = normal.abs().max_position();
    let flat = points.iter().map(|point| [point[(dropped + 1) % 3], point[(dropped + 2) % 3]]);
    let mut corners = Vec::<usize>::new();
    Earcut::new().earcut(flat, &[], &mut corners);
    triangles.extend(corners.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|at| face[at])));
}

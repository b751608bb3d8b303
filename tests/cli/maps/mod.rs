//! Tiled, LDtk, ROS and NumPy maps.

mod ldtk;
mod npy;
mod ros;
mod tiled;

use maze_bfs::parse::{self, Needs, Options, Reading};

use crate::support::{SMALL, run};

#[test]
fn layer_and_level_are_rejected_where_they_have_no_effect() {
    run("solve --layer walls", SMALL).assert_rejected("--layer applies only to a Tiled map");
    run("solve --level 1", include_str!("../../../mazes/crypt.tmx"))
        .assert_rejected("--level applies only to an LDtk");
}

#[test]
fn a_record_with_map_like_keys_is_a_record() {
    let record = r#"{"height": 1, "layers": [], "maze": "S.E"}"#;
    run("solve -f steps", record).assert_output(0, "2\n");
}

#[test]
fn truncated_samples_are_rejected() {
    let samples: [(&str, &[u8]); 3] = [
        ("--layer walls --start player --goal exit", include_bytes!("../../../mazes/crypt.tmx")),
        ("--wall 1 --start Player --goal Exit", include_bytes!("../../../mazes/tower.ldtk")),
        ("--wall 9 --start 0,0 --goal 3,5", include_bytes!("../../../mazes/hills.npy")),
    ];
    for (flags, bytes) in samples {
        assert_eq!(run(&format!("solve {flags}"), bytes).code, 0);
        for length in [bytes.len() / 3, bytes.len() / 2, bytes.len() - 4] {
            run(&format!("solve {flags}"), &bytes[..length]).assert_output(2, "");
        }
    }
}

/// A damaged number may still give a valid map, but only of the size that the file declares.
#[test]
fn damaged_samples_keep_their_size_or_are_rejected() {
    let samples: [(&[u8], &[&str], [usize; 2]); 3] = [
        (include_bytes!("../../../mazes/crypt.tmx"), &["walls"], [7, 12]),
        (include_bytes!("../../../mazes/tower.ldtk"), &["Collisions"], [5, 7]),
        (include_bytes!("../../../mazes/hills.npy"), &[], [4, 6]),
    ];
    for (sample, layers, size) in samples {
        let layers = layers.iter().map(ToString::to_string).collect();
        let options = Options {
            layers,
            walls: vec!["1-3".into()],
            needs: Needs::NoEnds,
            ..Options::default()
        };
        let mut accepted_count = 0;
        // The first bytes are left intact, so that the format is still detected.
        for (index, &byte) in (sample.len() / 16..sample.len()).zip(b"9-\"<]\xff\0".iter().cycle())
        {
            let mut damaged = sample.to_vec();
            damaged[index] = byte;
            parse::read_each(&damaged[..], &options, |reading| {
                if let Ok(Reading { maze, .. }) = reading {
                    assert_eq!([maze.grid().rows(), maze.grid().cols()], size, "byte {index}");
                    accepted_count += 1;
                }
            });
        }
        assert!(accepted_count > 0);
    }
}

#[test]
fn inspect_lists_levels_layers_objects_and_values() {
    let tiled = run("inspect", include_str!("../../../mazes/crypt.tmx"));
    let expected = "layer   floor (7x12)\nlayer   walls (7x12)\nobject  exit at 5,10\nobject  key at 5,5 1,10\nobject  player at 1,1\n";
    tiled.assert_output(2, expected);
    let ldtk = run("inspect", include_str!("../../../mazes/tower.ldtk")).stdout;
    for fact in ["Cellar", "Roof", "ladder is 2", "Player at 3,1", "2 (wall, count 1)"] {
        assert!(ldtk.contains(fact), "{fact} is not in: {ldtk}");
    }
}

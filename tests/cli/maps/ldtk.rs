use serde_json::{Value, json};

use crate::support::{TestDirectory, run};

const TOWER: &str = include_str!("../../../mazes/tower.ldtk");
const SOLVE: &str = "solve --start Player --goal Exit";

/// A level of one row, with the entities `Player` and `Exit` at its ends.
fn create_level(name: &str, values: &[u32]) -> Value {
    let create_entity = |name: &str, x: usize| json!({"__identifier": name, "__grid": [x, 0], "px": [16 * x + 8, 16]});
    let mut layers = ["Entities", "IntGrid"].map(|kind| {
        json!({"__identifier": kind, "__type": kind, "__cWid": values.len(), "__cHei": 1, "__gridSize": 16})
    });
    layers[0]["entityInstances"] =
        json!([create_entity("Player", 0), create_entity("Exit", values.len() - 1)]);
    layers[1]["intGridCsv"] = json!(values);
    json!({"identifier": name, "layerInstances": layers})
}

fn format_project(levels: &[Value]) -> String {
    json!({"jsonVersion": "1.5.3", "levels": levels}).to_string()
}

#[test]
fn each_level_gets_a_result_unless_one_is_selected() {
    run(&format!("{SOLVE} -f steps"), TOWER).assert_output(1, "8\nno path\n");
    run(&format!("{SOLVE} -f steps --level Cellar"), TOWER).assert_output(0, "8\n");
    run(&format!("{SOLVE} --level Attic"), TOWER).assert_rejected("--level takes `Cellar`, `Roof`");
    run(&format!("{SOLVE} -f svg"), TOWER)
        .assert_rejected("select it with --level: `Cellar`, `Roof`");
    let results = run(&format!("{SOLVE} -f json"), TOWER).parse_json_lines();
    assert_eq!([&results[0]["level"], &results[1]["level"]], ["Cellar", "Roof"]);
}

#[test]
fn flags_name_values_by_number_or_identifier() {
    for flags in ["--wall 1", "--wall rock", "--open 0 --open ladder"] {
        run(&format!("{SOLVE} -f steps {flags}"), TOWER).assert_output(0, "8\n10\n");
    }
    run(&format!("{SOLVE} --level Roof --wall stone"), TOWER)
        .assert_rejected("one of `rock`, `ladder`, not `stone`");
}

#[test]
fn an_invalid_level_does_not_affect_the_others() {
    let mut levels = ["A", "B", "C"].map(|name| create_level(name, &[0, 0, 0]));
    levels[0]["layerInstances"][0]["entityInstances"][1]["__identifier"] = json!("Door");
    levels[1]["layerInstances"][1]["intGridCsv"] = json!([0, 0]);
    run(&format!("{SOLVE} -f steps"), format_project(&levels))
        .assert_output(2, "error\nerror\n2\n")
        .assert_stderr_contains(
            "<stdin>:A: no object is named `Exit`; the names are `Door`, `Player`",
        )
        .assert_stderr_contains("need 3 tiles, but there are 2");
}

#[test]
fn worlds_qualify_level_names_that_repeat() {
    let create_world = |name: &str, length: usize| json!({"identifier": name, "levels": [create_level("Level_0", &vec![0; length])]});
    let project = json!({"jsonVersion": "1.5.3", "levels": [], "worlds": [create_world("Sea", 2), create_world("Sky", 4)]}).to_string();
    run(&format!("{SOLVE} -f steps"), &project).assert_output(0, "1\n3\n");
    run(&format!("{SOLVE} -f steps --level Sky/Level_0"), &project).assert_output(0, "3\n");
    run(&format!("{SOLVE} --level Level_0"), &project)
        .assert_rejected("`Sea/Level_0`, `Sky/Level_0`");
}

#[test]
fn separate_level_files_are_opened_only_when_selected() {
    let create_stub = |name: &str| json!({"identifier": name, "layerInstances": null, "externalRelPath": format!("{name}.ldtkl")});
    let project = format_project(&[create_stub("A"), create_stub("B")]);
    let level = create_level("A", &[0, 0, 0]).to_string();
    let directory = TestDirectory::with_files(&[("game.ldtk", &project), ("A.ldtkl", &level)]);
    directory.run(&format!("{SOLVE} -f steps game.ldtk --level A"), "").assert_output(0, "2\n");
    directory.run(&format!("{SOLVE} -f steps A.ldtkl"), "").assert_output(0, "2\n");
    directory
        .run(&format!("{SOLVE} -f steps game.ldtk"), "")
        .assert_output(2, "2\nerror\n")
        .assert_stderr_contains("B.ldtkl");
    directory.run(&format!("{SOLVE} --level A"), &project).assert_rejected("pass the map's path");
    directory
        .run(&format!("{SOLVE} -f steps game.ldtk --level B -o A.ldtkl"), "")
        .assert_rejected("input");
    assert_eq!(directory.read("A.ldtkl"), level.as_bytes());
}

#[test]
fn entities_are_converted_to_the_grid_of_the_walls() {
    let mut level = create_level("A", &[0, 0]);
    let walls = &mut level["layerInstances"][1];
    *walls = json!({"__identifier": "Fine", "__type": "IntGrid", "__cWid": 4, "__cHei": 2, "__gridSize": 8, "intGridCsv": [1, 1, 1, 1, 1, 0, 0, 0]});
    run("convert --start Player --goal Exit -f ascii", format_project(&[level]))
        .assert_output(0, "####\n#S.E\n");
}

#[test]
fn the_sparse_grid_of_old_versions_counts_values_from_zero() {
    let mut level = create_level("A", &[0; 4]);
    level["layerInstances"][1]["intGridCsv"] = Value::Null;
    level["layerInstances"][1]["intGrid"] = json!([{"coordId": 2, "v": 0}, {"coordId": 1, "v": 1}]);
    run("convert --start Player --goal Exit -f ascii --wall 1", format_project(&[level]))
        .assert_output(0, "S.#E\n");
}

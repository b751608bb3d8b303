//! SVG paints, thin lines and limits on work.

use crate::support::{TestDirectory, run};

const OUTER_WALL: &str = "<path d='M30 10H70V50H30M10 50V10' stroke='black'/>";
const EXPECTED_ROOMS: &str = "#.#####\n#S....#\n#####.#\n#E....#\n#.#####\n";

fn wrap_svg(content: &str) -> String {
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 80 60' fill='none' \
         stroke-linecap='square'>{content}</svg>"
    )
}

/// Returns a maze of 2x3 rooms, whose inner wall has the given `attributes`.
fn draw_maze(attributes: &str, extra: &str) -> String {
    wrap_svg(&format!("{extra}{OUTER_WALL}<path d='M10 30H50' {attributes}/>"))
}

#[test]
fn shadows_and_arrowheads_do_not_change_the_walls() {
    let definitions = "<filter id='f'><feGaussianBlur stdDeviation='30'/></filter>\
        <marker id='m' overflow='visible'><circle r='30' fill='black'/></marker>";
    let svg = draw_maze("stroke='black' filter='url(#f)' marker-end='url(#m)'", definitions);
    run("convert -f ascii", svg).assert_output(0, EXPECTED_ROOMS);
}

#[test]
fn a_thin_line_raises_the_resolution_up_to_a_limit() {
    let svg = draw_maze("stroke='black' stroke-width='0.05'", "");
    assert_eq!(run("solve -f json", &svg).parse_json_lines()[0]["cols"], 2400);
    let svg = draw_maze("stroke='black' stroke-width='0.001'", "");
    run("solve", svg).assert_rejected("thinnest line");
}

#[test]
fn an_unresolved_paint_is_an_error() {
    for (attributes, style_sheet, expected) in [
        ("stroke='var(--wall)'", "", "stroke: var(--wall)"),
        ("style='stroke: oklch(0.2 0 0)'", "", "stroke: oklch(0.2 0 0)"),
        ("stroke='url(#missing)'", "", "url(#missing)"),
        ("class='w'", "<style>.w { stroke: lab(0 0 0) }</style>", "lab(0 0 0)"),
        ("style='--width: 1; stroke: black'", "", "--width: 1; stroke: black"),
    ] {
        run("solve", draw_maze(attributes, style_sheet)).assert_rejected(expected);
    }
}

#[test]
fn excessive_work_is_rejected_by_name() {
    let nest_uses = |depth: usize| {
        let groups: String = (1..=depth)
            .map(|level| {
                format!(
                    "<g id='g{level}'>{}</g>",
                    format!("<use href='#g{}'/>", level - 1).repeat(10)
                )
            })
            .collect();
        let shape = "<rect id='g0' width='80' height='60' fill='black' opacity='.5'/>";
        format!("<defs>{shape}{groups}</defs><use href='#g{depth}'/>")
    };
    let dashes = "<path d='M0 0L80 60' stroke='black' stroke-dasharray='0.00001'/>";
    let pattern = "<pattern id='p' width='90000' height='90000' patternUnits='userSpaceOnUse'>\
        <rect width='9' height='9' fill='black'/></pattern><rect width='80' height='60' fill='url(#p)'/>";
    for (content, expected) in [
        (nest_uses(9), "`use` elements"),
        (nest_uses(3), "rendering work"),
        ("<g>".repeat(5000) + &"</g>".repeat(5000), "nested elements"),
        (dashes.into(), "dashes"),
        (pattern.into(), "patterns"),
    ] {
        run("solve", wrap_svg(&content)).assert_rejected(expected);
    }
}

#[test]
fn no_other_file_is_opened() {
    let test_directory =
        TestDirectory::with_files(&[("maze.svg", &draw_maze("stroke='black'", ""))]);
    test_directory.run("convert maze.svg -f ascii", "").assert_output(0, EXPECTED_ROOMS);
    let svg = wrap_svg("<image href='maze.svg' width='80' height='60'/>");
    test_directory.run("solve", svg).assert_rejected("no walls were found");
}

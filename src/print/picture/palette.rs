//! The colors. The path and the markers use Okabe and Ito's palette, which stays distinct under the
//! common kinds of color blindness. The gradient darkens monotonically, so it works in grayscale.

pub(super) type PaletteIndex = u8;
pub(super) type Rgb = [u8; 3];

pub(super) const WALL: PaletteIndex = 0;
pub(super) const FLOOR: PaletteIndex = 1;
pub(super) const START: PaletteIndex = 2;
pub(super) const GOAL: PaletteIndex = 3;
/// Wall and floor under the halo that makes a thin path visible.
pub(super) const WALL_IN_HALO: PaletteIndex = 4;
pub(super) const FLOOR_IN_HALO: PaletteIndex = 5;
pub(super) const PATH: PaletteIndex = 6;
/// A wall to open, a broken wall, a waypoint or an invalid move.
pub(super) const HIGHLIGHT: PaletteIndex = 7;
/// A cell that is blocked only because it is within the radius of a wall.
pub(super) const NEAR_WALL: PaletteIndex = 8;
pub(super) const REACHABLE: PaletteIndex = 9;
/// The gradient for distance, visit order or weight, from low to high.
pub(super) const FIRST_SHADE: PaletteIndex = 10;
pub(super) const SHADE_COUNT: u8 = 40;
pub(super) const COLOR_COUNT: u8 = FIRST_SHADE + SHADE_COUNT;

/// The colors of `WALL`, `FLOOR`, `START` and `GOAL` in an image that is meant to be read back.
pub(super) const MONOCHROME: [Rgb; 4] = [[0; 3], [255; 3], [0, 255, 0], [255, 0, 0]];

const FIXED_COLORS: [u32; FIRST_SHADE as usize] = [
    0x22272e, 0xffffff, 0x009e73, 0xd55e00, 0x0b5483, 0x3d9bd6, 0x0072b2, 0xcc79a7, 0xb5d4ea,
    0xf7ef8a,
];
const GRADIENT_STOPS: [u32; 4] = [0xfdf0a0, 0xf9bd6b, 0xe9869b, 0x8f6cc9];

pub(super) fn get_color(index: PaletteIndex) -> Rgb {
    let to_channels = |color: u32| [16, 8, 0].map(|shift| color >> shift & 0xff);
    let Some(shade) = index.checked_sub(FIRST_SHADE).map(u32::from) else {
        return to_channels(FIXED_COLORS[usize::from(index)]).map(|channel| channel as u8);
    };
    let last_stop = GRADIENT_STOPS.len() - 1;
    let interval = u32::from(SHADE_COUNT - 1) / last_stop as u32;
    let (stop, offset) = ((shade / interval) as usize, shade % interval);
    let low = to_channels(GRADIENT_STOPS[stop]);
    let high = to_channels(GRADIENT_STOPS[last_stop.min(stop + 1)]);
    [0, 1, 2].map(|channel| {
        ((low[channel] * (interval - offset) + high[channel] * offset) / interval) as u8
    })
}

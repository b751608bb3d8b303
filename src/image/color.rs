//! Properties of single colors.

pub(super) type Rgb = [u8; 3];

pub(super) const BLACK: Rgb = [0; 3];
pub(super) const WHITE: Rgb = [255; 3];
pub(super) const GREEN: Rgb = [0, 255, 0];
pub(super) const RED: Rgb = [255, 0, 0];

/// The gray levels of unknown and free cells in a ROS occupancy grid.
pub(super) const UNKNOWN_GRAY: u8 = 205;
pub(super) const FREE_GRAY: u8 = 254;

/// The minimum chroma of a pale marker. Tinted paper and compression noise usually have less.
pub(super) const MIN_PALE_CHROMA: u8 = 36;

/// Composites an RGBA pixel over a white background.
#[inline(always)]
pub(super) fn composite_over_white([red, green, blue, alpha]: [u8; 4]) -> Rgb {
    [red, green, blue]
        .map(|channel| 255 - (u16::from(255 - channel) * u16::from(alpha) / 255) as u8)
}

/// Returns the Rec. 601 luma, in `0..=255`.
pub(super) fn compute_luma(color: Rgb) -> u8 {
    let [red, green, blue] = color.map(u16::from);
    ((19 * red + 38 * green + 7 * blue) / 64) as u8
}

/// Returns the difference between the largest and the smallest channel.
#[inline(always)]
pub(super) fn compute_chroma([red, green, blue]: Rgb) -> u8 {
    red.max(green).max(blue) - red.min(green).min(blue)
}

/// The conventional meaning of a color in a pixel grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ColorClass {
    Dark,
    Light,
    /// Green or blue.
    Start,
    /// Red.
    Goal,
}

impl ColorClass {
    pub(super) fn from_color(color: Rgb) -> Self {
        let [red, green, blue] = color.map(i16::from);
        // Orange and yellow are not red, but sky blue is blue.
        if red - green.max(blue) > 100 && green < 110 {
            Self::Goal
        } else if green - red.max(blue) > 60 || blue - red > 100 && blue - green > 50 {
            Self::Start
        } else if compute_luma(color) < 128 {
            Self::Dark
        } else {
            Self::Light
        }
    }

    pub(super) fn to_color(self) -> Rgb {
        match self {
            Self::Dark => BLACK,
            Self::Light => WHITE,
            Self::Start => GREEN,
            Self::Goal => RED,
        }
    }
}

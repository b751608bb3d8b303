//! ROS occupancy grids: a YAML file and the image that it names, read as Nav2's map_server does.

use std::io::Read;
use std::path::Path;

use ::image::{DynamicImage, GrayImage};
use serde::Deserialize;

use super::MapError;
use super::files::{MAX_FILE_LENGTH, read_bytes, read_referenced_file, read_text};
use super::grid::{Conventions, GridBuilder, Role, Row, Shape};
use crate::frame::MapFrame;
use crate::image::{SourceImage, decode_raster};
use crate::parse::endpoints::Fallback;
use crate::parse::number_range::NumberRange;
use crate::parse::{Error, Options, ParsedGrid};

const MAX_YAML_LENGTH: u64 = 1 << 20;

/// The values of a `nav_msgs/OccupancyGrid`. Those from 1 to 99 are graded occupancy.
const UNKNOWN: i8 = -1;
const FREE: i8 = 0;
const OCCUPIED: i8 = 100;

const CONVENTIONS: Conventions<'static> = Conventions {
    roles: &[
        (FREE as f64, Role::Open),
        (OCCUPIED as f64, Role::Wall),
        (UNKNOWN as f64, Role::Wall),
    ],
    has_fixed_roles: true,
    fallback: Some(Role::Wall),
    value_names: &[
        ("free", FREE as f64),
        ("occupied", OCCUPIED as f64),
        ("unknown", UNKNOWN as f64),
    ],
};

#[derive(Deserialize)]
pub(super) struct Metadata {
    pub(super) image: String,
    resolution: f64,
    /// x, y and yaw.
    origin: [f64; 3],
    negate: Negate,
    occupied_thresh: f64,
    free_thresh: f64,
    mode: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "`negate` must be 0, 1, true or false")]
enum Negate {
    Integer(i64),
    Boolean(bool),
}

impl Metadata {
    pub(super) fn read(input: impl Read) -> Result<Self, Error> {
        let text = read_text(input, MAX_YAML_LENGTH)?;
        // The parser's default budget bounds the nesting depth and the expansion of aliases.
        let metadata: Self = serde_saphyr::from_str(&text).map_err(|error| {
            let message = error.without_snippet().to_string();
            let message =
                message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
            let syntax_error = MapError::from_syntax("ROS map", message);
            match error.location() {
                Some(location) => syntax_error.at_line(
                    &text,
                    location.line() as usize,
                    location.column() as usize,
                ),
                None => syntax_error.into(),
            }
        })?;
        metadata.validate()?;
        Ok(metadata)
    }

    fn validate(&self) -> Result<(), MapError> {
        if !(1e-6..=1e6).contains(&self.resolution) {
            return Err(MapError::from_field(
                "resolution",
                self.resolution,
                "0.000001 to 1000000 meters",
            ));
        }
        if !self.origin.iter().all(|number| number.is_finite()) {
            return Err(MapError::from_field("origin", format!("{:?}", self.origin), "finite"));
        }
        for (key, threshold) in
            [("occupied_thresh", self.occupied_thresh), ("free_thresh", self.free_thresh)]
        {
            if !(0.0..=1.0).contains(&threshold) {
                return Err(MapError::from_field(key, threshold, "from 0 to 1"));
            }
        }
        Ok(())
    }

    /// The occupancy of each gray level.
    fn build_occupancy_table(&self) -> Result<[i8; 256], MapError> {
        let mode = self.mode.as_deref().unwrap_or("trinary");
        match mode.to_ascii_lowercase().as_str() {
            "trinary" => Ok(std::array::from_fn(|gray| self.apply_thresholds(gray, false))),
            "scale" => Ok(std::array::from_fn(|gray| self.apply_thresholds(gray, true))),
            "raw" => Ok(std::array::from_fn(|gray| if gray <= 100 { gray as i8 } else { UNKNOWN })),
            _ => Err(MapError::from_field("mode", mode, "trinary, scale or raw")),
        }
    }

    /// Computes in `f32`, as Nav2 does, so that a level at a threshold gets the same value.
    fn apply_thresholds(&self, gray: usize, is_graded: bool) -> i8 {
        let is_negated = !matches!(self.negate, Negate::Integer(0) | Negate::Boolean(false));
        let brightness = gray as f32 / 255.0;
        let probability = if is_negated { brightness } else { 1.0 - brightness };
        if probability <= self.free_thresh as f32 {
            FREE
        } else if probability >= self.occupied_thresh as f32 {
            OCCUPIED
        } else if is_graded {
            let span = (self.occupied_thresh - self.free_thresh) as f32;
            ((probability - self.free_thresh as f32) / span * 100.0).round() as i8
        } else {
            UNKNOWN
        }
    }

    fn is_raw(&self) -> bool {
        self.mode.as_ref().is_some_and(|mode| mode.eq_ignore_ascii_case("raw"))
    }
}

pub(super) fn read(
    input: impl Read,
    directory: Option<&Path>,
    options: &Options,
) -> Result<ParsedGrid, Error> {
    if options.numeric_weights {
        return Err(MapError::OccupancyAsWeights.into());
    }
    let metadata = Metadata::read(input)?;
    let table = OccupancyTable::new(metadata.build_occupancy_table()?);
    let image = read_referenced_file(directory, &metadata.image, |file| {
        Ok(decode_raster(&read_bytes(file, MAX_FILE_LENGTH)?, options.max_cells)?)
    })?;
    let (gray_image, alpha) = split_alpha(image);
    let alpha = alpha.filter(|_| !metadata.is_raw());

    let mut parsed = build_grid(&gray_image, alpha.as_deref(), &table, options)?;
    let [x, y, yaw] = metadata.origin;
    let (resolution, row_count) = (metadata.resolution, parsed.grid.rows());
    parsed.hints.frame = Some(MapFrame { origin: [x, y], resolution, yaw, row_count });
    parsed.hints.fallback = Fallback::None("the map marks no endpoints");
    parsed.facts.splice(
        ..0,
        [
            ("image", metadata.image),
            ("resolution", format!("{resolution} m")),
            ("origin", format!("{x},{y} with yaw {yaw}")),
            ("mode", metadata.mode.unwrap_or_else(|| "trinary".into())),
        ],
    );
    parsed.source_image = Some(SourceImage::from_gray(gray_image));
    Ok(parsed)
}

/// The gray levels of `image`, and its alpha channel if it has one.
fn split_alpha(image: DynamicImage) -> (GrayImage, Option<Vec<u8>>) {
    if !image.color().has_alpha() && !image.color().has_color() {
        return (image.into_luma8(), None);
    }
    let has_alpha = image.color().has_alpha();
    let image = image.into_rgba8();
    let mut grays = GrayImage::new(image.width(), image.height());
    for (gray, pixel) in grays.iter_mut().zip(image.pixels()) {
        // Nav2 converts with GraphicsMagick, whose gray is the luma of Rec. 601.
        let [red, green, blue, _] = pixel.0.map(u32::from);
        *gray = ((299 * red + 587 * green + 114 * blue + 500) / 1000) as u8;
    }
    (grays, has_alpha.then(|| image.pixels().map(|pixel| pixel[3]).collect()))
}

fn build_grid(
    image: &GrayImage,
    alpha: Option<&[u8]>,
    table: &OccupancyTable,
    options: &Options,
) -> Result<ParsedGrid, Error> {
    let column_count = image.width() as usize;
    let shape = Shape::from_rows(image.height() as usize, column_count);
    let mut builder = GridBuilder::new(shape, &CONVENTIONS, [], options)?;
    for (row, grays) in image.chunks(column_count).enumerate() {
        if let Some(alpha) = alpha {
            let get_occupancy = |(&gray, &opacity): (&u8, &u8)| {
                if opacity == u8::MAX { table.values[usize::from(gray)] } else { UNKNOWN }
            };
            let values: Vec<i8> =
                grays.iter().zip(&alpha[row * column_count..]).map(get_occupancy).collect();
            builder.push_row(&[&values.as_slice()])?;
        } else {
            builder.push_row(&[&GrayRow { grays, table }])?;
        }
    }
    builder.finish()
}

/// The occupancy of each gray level, and the same as runs of equal values.
struct OccupancyTable {
    values: [i8; 256],
    /// An occupancy, and the consecutive gray levels that have it.
    runs: Vec<(f64, NumberRange)>,
}

impl OccupancyTable {
    fn new(values: [i8; 256]) -> Self {
        let mut runs = Vec::new();
        let mut min = 0.0;
        for run in values.chunk_by(i8::eq) {
            runs.push((run[0].into(), NumberRange { min, max: min + run.len() as f64 - 1.0 }));
            min += run.len() as f64;
        }
        Self { values, runs }
    }
}

/// A row of occupancy values that is compared as gray levels, which saves a lookup for each pixel.
struct GrayRow<'a> {
    grays: &'a [u8],
    table: &'a OccupancyTable,
}

impl Row for GrayRow<'_> {
    fn match_range(&self, range: NumberRange, mask: &mut [u64]) {
        mask.fill(0);
        let mut run_mask = vec![0; mask.len()];
        let groups = self
            .table
            .runs
            .chunk_by(|first, second| range.contains(first.0) == range.contains(second.0));
        for group in groups.filter(|group| range.contains(group[0].0)) {
            let grays = NumberRange { min: group[0].1.min, max: group[group.len() - 1].1.max };
            self.grays.match_range(grays, &mut run_mask);
            mask.iter_mut().zip(&run_mask).for_each(|(word, run_word)| *word |= run_word);
        }
    }

    fn get_value(&self, index: usize) -> f64 {
        self.table.values[usize::from(self.grays[index])].into()
    }

    fn copy_values(&self, output: &mut [f64]) {
        output.iter_mut().enumerate().for_each(|(index, value)| *value = self.get_value(index));
    }
}

//! Reads a drawing, scan or photo.
//!
//! 1. `markers` finds blobs of color, which are floor.
//! 2. `threshold` separates foreground from background, at several thresholds.
//! 3. `isolate` and `layout` find the maze, its outside and its openings at each threshold.
//! 4. `polarity` decides whether the foreground is dark or light, before any search.
//! 5. `infer` selects the endpoints, and `candidate` checks that the path is stable.

mod candidate;
mod infer;
mod isolate;
mod layout;
mod markers;
mod polarity;
mod threshold;

use std::ops::Range;

use image::RgbImage;

use super::endpoints::get_snap_radius;
use super::morphology::Kernel;
use super::source::Background;
use super::{
    Ambiguity, AmbiguityReason, EndpointSource, ImageError, ImageMaze, ImageOptions, ImageReport,
    Method, Polarity, Requirement, SourceImage, SpecifiedEndpoints, Suggestion,
};
use crate::maze::{Bitmap, Cell, OutOfMemory};
use crate::parallel;
use candidate::{Candidate, Query};
use layout::Layout;
use markers::Markers;
use polarity::LumaSamples;
use threshold::IntensityImage;

/// The thresholds in order of preference, in percent of the way from Otsu's to the background.
const THRESHOLD_PERCENTS: [isize; 4] = [15, 40, -15, 70];
/// The maximum number of endpoint pairs that are tried for a suggestion.
const MAX_TRIED_PAIR_COUNT: usize = 3;

/// `is_bilevel` means that walls and floor have one color each, so that one threshold is exact.
pub(super) fn read(
    image: RgbImage,
    is_bilevel: bool,
    options: &ImageOptions<'_>,
) -> Result<ImageMaze, ImageError> {
    let (row_count, col_count) = (image.height() as usize, image.width() as usize);
    let specified = (options.locate_endpoints)(row_count, col_count);
    let markers = Markers::find(&image)?;
    // Antialiasing and compression blur the edge of a marker.
    let marker_mask = markers.mask.dilate(Kernel::Disk(usize::from(!is_bilevel)))?;
    let drawing = Drawing { image: &image, marker_mask, is_bilevel };
    let query =
        Query { markers: &markers.list, specified: &specified, requirement: options.requirement };
    let (segmentation, conflicting_segmentation) = match options.polarity {
        Some(polarity) => (drawing.segment(polarity)?, None),
        None => drawing.select_polarity(&markers, &specified)?,
    };

    let candidate = drawing.solve(&segmentation, query)?;
    let report = ImageReport {
        row_count,
        col_count,
        method: Method::Threshold,
        polarity: segmentation.polarity,
        corridor_width: candidate.as_ref().map_or(0, |candidate| candidate.corridor_width),
        candidates: candidate
            .iter()
            .flat_map(|candidate| candidate.endpoint_candidates.clone())
            .collect(),
    };
    let reason = match &candidate {
        None => Some(AmbiguityReason::NoWalls),
        Some(_) if options.requirement == Requirement::None => None,
        Some(_) if conflicting_segmentation.is_some() => Some(AmbiguityReason::UnclearPolarity),
        Some(candidate) if drawing.is_provably_unsolvable(&segmentation, candidate) => None,
        Some(candidate) => candidate.step_count.err(),
    };
    if let (None, Some(candidate)) = (reason, candidate) {
        let Candidate { grid, margin, endpoints, corridor_width, .. } = candidate;
        let snap_radius = get_snap_radius(corridor_width);
        let source =
            SourceImage { background: Some(Background::Rgb(image)), margin, lattice: None, report };
        return Ok(ImageMaze { grid, endpoints, snap_radius, source });
    }
    let reason = reason.unwrap_or(AmbiguityReason::NoWalls);
    let suggestions = match (reason, conflicting_segmentation) {
        (_, Some(conflicting_segmentation)) => {
            drawing.suggest_polarities([&segmentation, &conflicting_segmentation], query)?
        }
        (AmbiguityReason::UnclearEndpoints, _) => {
            Vec::from_iter(drawing.suggest_endpoints(&segmentation, query, &report.candidates)?)
        }
        _ => Vec::new(),
    };
    Err(ImageError::Ambiguous(Box::new(Ambiguity { reason, report, suggestions })))
}

struct Drawing<'a> {
    image: &'a RgbImage,
    /// Pixels that are floor at every threshold.
    marker_mask: Bitmap,
    is_bilevel: bool,
}

/// The layouts of a drawing under one polarity.
struct Segmentation {
    polarity: Polarity,
    intensities: IntensityImage,
    /// One for each threshold at which there is a maze.
    layouts: Vec<Layout>,
}

impl Drawing<'_> {
    fn segment(&self, polarity: Polarity) -> Result<Segmentation, OutOfMemory> {
        let intensities = IntensityImage::new(self.image, polarity)?;
        let layouts = self.find_layouts(&intensities, intensities.find_threshold_range())?;
        Ok(Segmentation { polarity, intensities, layouts })
    }

    fn find_layouts(
        &self,
        intensities: &IntensityImage,
        range: Range<usize>,
    ) -> Result<Vec<Layout>, OutOfMemory> {
        let count = if self.is_bilevel { 1 } else { THRESHOLD_PERCENTS.len() };
        let layouts = parallel::map_indices(count, |index| {
            let offset = range.len() as isize * THRESHOLD_PERCENTS[index] / 100;
            let foreground =
                intensities.build_foreground(range.start.saturating_add_signed(offset) as u8)?;
            Layout::find(foreground.subtract(&self.marker_mask), self.is_bilevel)
        });
        layouts.into_iter().filter_map(Result::transpose).collect()
    }

    /// Returns the segmentation that the evidence favors, and the other one too if it is a tie.
    fn select_polarity(
        &self,
        markers: &Markers,
        specified: &SpecifiedEndpoints,
    ) -> Result<(Segmentation, Option<Segmentation>), OutOfMemory> {
        let samples = LumaSamples::new(self.image);
        let area_vote = samples.vote_by_area();
        let endpoint_vote = samples.vote_by_endpoints(markers, specified);
        let first = self.segment(area_vote.unwrap_or(Polarity::Dark))?;
        let is_mostly_floor = |layout: &Layout| {
            layout.has_outer_wall
                && layout.is_connected
                && layout.main_floor.count_ones() > layout.walls.count_ones()
        };
        let is_confirmed = first.layouts.iter().any(is_mostly_floor);
        if area_vote.is_some() && (is_confirmed || area_vote == endpoint_vote) {
            return Ok((first, None));
        }
        // Only an outer wall has openings, so the other polarity cannot win the vote.
        let has_openings = polarity::find_enclosed_layout(&first.layouts)
            .is_some_and(|layout| layout.is_connected && layout.openings.len() == 2);
        if has_openings && endpoint_vote != Some(first.polarity.opposite()) {
            return Ok((first, None));
        }
        let second = self.segment(first.polarity.opposite())?;
        let (dark, light) =
            if first.polarity == Polarity::Dark { (first, second) } else { (second, first) };
        let [dark_layout, light_layout] = [&dark, &light]
            .map(|segmentation| polarity::find_enclosed_layout(&segmentation.layouts));
        let mut votes = polarity::vote_by_enclosure(dark_layout, light_layout);
        votes.extend(area_vote.into_iter().chain(endpoint_vote));
        Ok(match polarity::select_majority_polarity(&votes) {
            Some(Polarity::Dark) => (dark, None),
            Some(Polarity::Light) => (light, None),
            None => (dark, Some(light)),
        })
    }

    /// Returns `None` if no threshold shows a maze.
    fn solve(
        &self,
        segmentation: &Segmentation,
        query: Query<'_>,
    ) -> Result<Option<Candidate>, OutOfMemory> {
        let candidate = self.solve_layouts(&segmentation.layouts, query)?;
        let is_blocked =
            |candidate: &Candidate| candidate.step_count == Err(AmbiguityReason::NoPath);
        if self.is_bilevel || !candidate.as_ref().is_some_and(is_blocked) {
            return Ok(candidate);
        }
        // The faint lines of graph paper block every path, but the darker lines form a maze.
        let intensities = &segmentation.intensities;
        let layouts = self.find_layouts(intensities, intensities.find_dark_threshold_range())?;
        let long_side = self.image.width().max(self.image.height()) as usize;
        let is_maze = |candidate: &Candidate| {
            candidate.has_path() && 5 * candidate.corridor_width < long_side
        };
        Ok(self.solve_layouts(&layouts, query)?.filter(is_maze).or(candidate))
    }

    fn solve_layouts(
        &self,
        layouts: &[Layout],
        query: Query<'_>,
    ) -> Result<Option<Candidate>, OutOfMemory> {
        let candidates =
            parallel::map_indices(layouts.len(), |index| Candidate::new(&layouts[index], query));
        let candidates = candidates.into_iter().collect::<Result<_, _>>()?;
        Ok(Candidate::select_consistent(candidates, self.is_bilevel))
    }

    /// Returns true if nothing but the walls, as they are drawn, can explain the absence of a path.
    fn is_provably_unsolvable(&self, segmentation: &Segmentation, candidate: &Candidate) -> bool {
        self.is_bilevel
            && candidate.step_count == Err(AmbiguityReason::NoPath)
            && candidate.endpoints.source == EndpointSource::Explicit
            && segmentation.layouts.iter().all(|layout| !layout.has_sealed_cracks)
    }

    fn has_path(&self, segmentation: &Segmentation, query: Query<'_>) -> Result<bool, OutOfMemory> {
        Ok(self.solve(segmentation, query)?.as_ref().is_some_and(Candidate::has_path))
    }

    fn suggest_polarities(
        &self,
        segmentations: [&Segmentation; 2],
        query: Query<'_>,
    ) -> Result<Vec<Suggestion>, OutOfMemory> {
        let mut suggestions = Vec::new();
        for segmentation in segmentations {
            if self.has_path(segmentation, query)? {
                suggestions.push(Suggestion {
                    polarity: Some(segmentation.polarity),
                    ..Suggestion::default()
                });
            }
        }
        Ok(suggestions)
    }

    /// Tries the most distant pairs of `candidates` for the endpoints that are not specified.
    fn suggest_endpoints(
        &self,
        segmentation: &Segmentation,
        query: Query<'_>,
        candidates: &[Cell],
    ) -> Result<Option<Suggestion>, OutOfMemory> {
        let SpecifiedEndpoints { starts, goals } = query.specified;
        let [start_choices, goal_choices] =
            [starts, goals].map(|cells| if cells.is_empty() { candidates } else { &cells[..1] });
        let mut pairs: Vec<(Cell, Cell)> = (start_choices.iter())
            .flat_map(|&start| goal_choices.iter().map(move |&goal| (start, goal)))
            .filter(|(start, goal)| {
                if starts.is_empty() && goals.is_empty() { start < goal } else { start != goal }
            })
            .collect();
        pairs.sort_by_key(|&(start, goal)| std::cmp::Reverse(start.manhattan_distance(goal)));
        for (start, goal) in pairs.into_iter().take(MAX_TRIED_PAIR_COUNT) {
            let (start, goal) =
                (starts.is_empty().then_some(start), goals.is_empty().then_some(goal));
            let specified = SpecifiedEndpoints {
                starts: starts.iter().copied().chain(start).collect(),
                goals: goals.iter().copied().chain(goal).collect(),
            };
            if self.has_path(segmentation, Query { specified: &specified, ..query })? {
                return Ok(Some(Suggestion { polarity: None, start, goal }));
            }
        }
        Ok(None)
    }
}

//! Renders a scene in the output's format, at the terminal's width or at a scale.

use anyhow::{Result, anyhow, bail, ensure};
use maze_bfs::parse::Reading;
use maze_bfs::print::picture::{self, Scene, Shading};

use super::format::OutputFormat;
use super::{Output, ResultWriter, animation};

const DEFAULT_TERMINAL_WIDTH: usize = 80;

#[derive(clap::Args)]
pub(crate) struct PictureArgs {
    /// Pixels per cell in png, jpeg, svg and gif
    ///
    /// By default the image is about 1000 pixels on its longer side. An input image keeps its size
    /// unless it is under a third of that.
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u16).range(1..), hide_short_help = true)]
    scale: Option<u16>,
}

pub(crate) struct PictureWriter {
    format: OutputFormat,
    scale: Option<usize>,
    terminal_width: usize,
    uses_color: bool,
    /// Whether the `picture` format animates the search before it shows the result.
    pub(crate) is_animated: bool,
}

impl PictureWriter {
    /// Returns `None` if `format` draws nothing. Fails if it holds one image, and `input_count` is
    /// not 1.
    pub(crate) fn new(
        format: OutputFormat,
        args: &PictureArgs,
        output: &Output,
        input_count: usize,
    ) -> Result<Option<Self>> {
        if !format.is_image() && format != OutputFormat::Picture {
            return Ok(None);
        }
        ensure!(
            !format.is_image() || input_count == 1,
            "the {format} format shows one path through one maze; run the command once for each"
        );
        Ok(Some(Self {
            format,
            scale: args.scale.map(usize::from),
            terminal_width: get_terminal_width(output),
            uses_color: output.uses_color(),
            is_animated: false,
        }))
    }

    /// Draws `scene`, over the source image of `reading` if there is one.
    pub(crate) fn draw(
        &self,
        out: &mut ResultWriter<'_>,
        scene: &Scene<'_>,
        reading: &Reading,
    ) -> Result<()> {
        let scene = &Scene { source_image: reading.source_image.as_ref(), ..*scene };
        let scale = self.scale.unwrap_or_else(|| scene.default_scale());
        let Self { terminal_width, uses_color, .. } = *self;
        let result = match (self.format, scene.shading) {
            (OutputFormat::Png, _) => picture::png(out, scene, scale),
            (OutputFormat::Jpeg, _) => picture::jpeg(out, scene, scale),
            (OutputFormat::Svg, _) => picture::svg(out, scene, scale),
            (OutputFormat::Gif, Shading::Explored(visits)) => {
                picture::gif(out, scene, visits, scale)
            }
            (OutputFormat::Gif, _) => bail!("a gif image animates a search; add --animate"),
            (_, Shading::Explored(visits)) if self.is_animated => {
                Ok(animation::animate_search(out, scene, visits, terminal_width, uses_color)?)
            }
            _ => Ok(picture::terminal(out, scene, terminal_width, uses_color)?),
        };
        result.map_err(add_picture_hint)
    }
}

/// `COLUMNS` takes precedence over the terminal's size only if the output is redirected.
fn get_terminal_width(output: &Output) -> usize {
    let measured = terminal_size::terminal_size().map(|(width, _)| usize::from(width.0));
    let declared = std::env::var("COLUMNS").ok().and_then(|text| text.parse().ok());
    let declared = declared.filter(|&width| width > 0);
    let width = if output.is_terminal() { measured.or(declared) } else { declared.or(measured) };
    width.unwrap_or(DEFAULT_TERMINAL_WIDTH)
}

/// Adds the flag that avoids `error`.
pub(super) fn add_picture_hint(error: picture::Error) -> anyhow::Error {
    match error {
        picture::Error::Io(error) => error.into(),
        picture::Error::TooManyPixels { max_scale, .. } => {
            anyhow!("{error}; use --scale {max_scale} or less")
        }
        _ => anyhow!("{error}; use --format png"),
    }
}

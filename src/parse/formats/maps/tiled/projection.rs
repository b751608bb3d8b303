//! Converts between the pixel coordinates that a map stores and the screen, where offsets,
//! rotations and the sizes of tile objects apply. The two differ in isometric and oblique maps.

use super::document::Document;
use crate::parse::formats::maps::MapError;

#[derive(Clone, Copy, Debug)]
pub(super) struct Projection {
    /// The rows of the linear map from map pixels to screen pixels.
    matrix: [[f64; 2]; 2],
    /// The width and height of a tile, in map pixels.
    pub(super) tile_size: [f64; 2],
    /// The `objectalignment` of a tileset that specifies none.
    pub(super) default_alignment: &'static str,
}

impl Projection {
    pub(super) fn new(map: &Document<'_>) -> Result<Self, MapError> {
        let (width, height) = (map.tilewidth, map.tileheight);
        for (key, length) in [("tilewidth", width), ("tileheight", height)] {
            if !(length > 0.0 && length.is_finite()) {
                return Err(MapError::from_field(key, length, "positive"));
            }
        }
        let orthogonal = Self {
            matrix: [[1.0, 0.0], [0.0, 1.0]],
            tile_size: [width, height],
            default_alignment: "bottomleft",
        };
        match map.orientation.as_str() {
            "orthogonal" | "" => Ok(orthogonal),
            "oblique" => Ok(Self {
                matrix: [[1.0, map.skewx / height], [map.skewy / width, 1.0]],
                ..orthogonal
            }),
            "isometric" => {
                let scale = width / height / 2.0;
                Ok(Self {
                    matrix: [[scale, -scale], [0.5, 0.5]],
                    tile_size: [height, height],
                    default_alignment: "bottom",
                })
            }
            orientation => {
                Err(MapError::UnsupportedOrientation { orientation: orientation.into() })
            }
        }
    }

    pub(super) fn to_screen(self, [x, y]: [f64; 2]) -> [f64; 2] {
        self.matrix.map(|[x_factor, y_factor]| x_factor * x + y_factor * y)
    }

    pub(super) fn to_map(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [[a, b], [c, d]] = self.matrix;
        let determinant = a * d - b * c;
        [(d * x - b * y) / determinant, (a * y - c * x) / determinant]
    }
}

//! Recognizes an image file by its first bytes.

use std::io::{self, Read};

use image::codecs::pnm::{PnmDecoder, PnmSubtype, SampleEncoding};
use image::{ImageDecoder, ImageFormat};

/// The bytes that identify a binary format.
const MAGIC_LENGTH: u64 = 32;
/// The bytes that are searched for an `<svg` tag, or compared with a Netpbm header.
const TEXT_PREFIX_LENGTH: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Raster(ImageFormat),
    Svg,
}

/// Returns the encoding of `input` if it is an image. `prefix` holds its first byte, and receives
/// every other byte that is read. Nothing is read unless that byte can begin an image.
pub(crate) fn detect_encoding(
    input: &mut impl Read,
    prefix: &mut Vec<u8>,
) -> io::Result<Option<Encoding>> {
    if matches!(prefix[..], [0x89 | 0xef | 0xff | b'B' | b'G' | b'P' | b'R' | b'<']) {
        input.take(MAGIC_LENGTH - 1).read_to_end(prefix)?;
    }
    let text = prefix.strip_prefix("\u{feff}".as_bytes()).unwrap_or(prefix);
    if matches!(text, [b'<', b'?' | b'!' | b's', ..]) {
        input.take(TEXT_PREFIX_LENGTH).read_to_end(prefix)?;
        return Ok(memchr::memmem::find(prefix, b"<svg").map(|_| Encoding::Svg));
    }
    let Ok(format) = image::guess_format(prefix) else { return Ok(None) };
    // `BM` and `P1` to `P7` may also begin the title of a text maze.
    let is_image = match format {
        ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Gif | ImageFormat::WebP => true,
        ImageFormat::Bmp => prefix.contains(&0),
        ImageFormat::Pnm => {
            input.take(TEXT_PREFIX_LENGTH).read_to_end(prefix)?;
            is_netpbm(prefix)
        }
        _ => false,
    };
    Ok(is_image.then_some(Encoding::Raster(format)))
}

/// Returns true if `prefix` is a Netpbm header, followed by samples that are consistent with it.
fn is_netpbm(prefix: &[u8]) -> bool {
    let Ok(decoder) = PnmDecoder::new(prefix) else { return false };
    let (width, height) = decoder.dimensions();
    let channel_count = u64::from(decoder.color_type().channel_count());
    let sample_count = (u64::from(width) * u64::from(height)).saturating_mul(channel_count);
    let (raster, header) = decoder.into_inner();
    let max_sample = header.maximal_sample();
    let tokens = (raster.split(|&byte| byte == b'\n'))
        .filter_map(|line| line.split(|&byte| byte == b'#').next())
        .flat_map(|line| line.split(u8::is_ascii_whitespace))
        .filter(|token| !token.is_empty());
    let is_sample = |token: &[u8]| {
        str::from_utf8(token)
            .is_ok_and(|text| text.parse().is_ok_and(|value: u32| value <= max_sample))
    };
    let is_text = raster.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    match header.subtype() {
        _ if sample_count == 0 => false,
        PnmSubtype::Bitmap(SampleEncoding::Ascii) => {
            let mut bits = tokens.flatten();
            (1..=sample_count).contains(&(bits.clone().count() as u64))
                && bits.all(|bit| b"01".contains(bit))
        }
        subtype if subtype.sample_encoding() == SampleEncoding::Ascii => {
            (1..=sample_count).contains(&(tokens.clone().count() as u64))
                && tokens.clone().all(is_sample)
        }
        PnmSubtype::Bitmap(_) => !is_text || raster.len() as u64 <= sample_count,
        PnmSubtype::ArbitraryMap => true,
        _ => !is_text || max_sample > 9,
    }
}

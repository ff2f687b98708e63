//! Makes a picture fit to show: upright, scaled down, and without its metadata, which may say where it was taken.

use std::io::Cursor;

use bytes::Bytes;
use image::{
    DynamicImage, ImageDecoder, ImageEncoder, ImageError, ImageFormat, ImageReader, ImageResult, Limits, Rgb,
    RgbImage, codecs::jpeg::JpegEncoder,
};
use shopwright_protocol::{Content, Context, Error, Result, StagedImage};
use tokio::sync::Semaphore;

const JPEG_QUALITY: u8 = 85;
const MAX_PIXELS: u64 = 64_000_000;

/// Whom a picture is for.
#[derive(Clone, Copy, PartialEq)]
pub struct Fit {
    max_side: u32,
    max_png_bytes: usize,
    /// A GIF has no metadata to speak of, and would lose its motion.
    keeps_gifs: bool,
}

impl Fit {
    /// Providers scale anything larger down themselves, and every turn of a run sends the image again.
    pub const MODEL: Self = Self { max_side: 1568, max_png_bytes: 600 << 10, keeps_gifs: false };
    pub const SHOP: Self = Self { max_side: 2000, max_png_bytes: 2 << 20, keeps_gifs: true };
}

#[derive(Debug)]
pub struct Photo {
    format: ImageFormat,
    pub bytes: Vec<u8>,
}

impl Photo {
    /// `name` is for errors.
    pub async fn prepare(name: &str, original: Bytes, fit: Fit) -> Result<Self> {
        // A decoded photo takes a hundred megabytes or more.
        static DECODERS: Semaphore = Semaphore::const_new(2);
        let (_turn, name) = (DECODERS.acquire().await, name.to_owned());
        tokio::task::spawn_blocking(move || prepare(&name, &original, fit))
            .await
            .context("scaling an image")?
    }

    pub fn media_type(&self) -> &'static str {
        self.format.to_mime_type()
    }

    /// With no `stem` it is named after its content, so that it never replaces another picture.
    pub fn staged(self, stem: Option<&str>) -> StagedImage {
        let (media_type, extension) = (self.media_type().into(), self.format.extensions_str()[0]);
        let content = Content::from(self.bytes);
        let name = format!("{}.{extension}", stem.unwrap_or(&content.blob_sha()[..24]));
        StagedImage { name, media_type, content }
    }
}

fn prepare(name: &str, bytes: &[u8], fit: Fit) -> Result<Photo> {
    use ImageFormat::{Gif, Jpeg, Png, WebP};

    let Ok(format @ (Png | Jpeg | WebP | Gif)) = image::guess_format(bytes) else {
        let fault = match bytes.get(4..12) {
            Some(b"ftypheic" | b"ftypheix" | b"ftypmif1") => {
                format!("{name} is a HEIC photo, which cannot be read.")
            }
            _ => format!("{name} is not a PNG, JPEG, WebP or GIF image."),
        };
        return Err(Error::invalid("bad_image", fault).hint("Export it as JPEG or PNG, and send it again."));
    };
    let convert = |(image, profile)| match format {
        Gif if fit.keeps_gifs => Ok(Photo { format, bytes: bytes.into() }),
        _ => encode(&image, profile, format, fit),
    };
    decode(bytes, format, fit).and_then(convert).map_err(|cause| match cause {
        ImageError::Limits(_) => {
            Error::too_large("image_too_large", format_args!("{name} has too many pixels."))
                .hint(format_args!("Scale it to under {} megapixels.", MAX_PIXELS / 1_000_000))
        }
        cause => Error::invalid("bad_image", format_args!("{name} is damaged or incomplete: {cause}"))
            .hint("Save it again and send the new file."),
    })
}

/// Also gives its colour profile, without which a phone's photo looks dull.
fn decode(bytes: &[u8], format: ImageFormat, fit: Fit) -> ImageResult<(DynamicImage, Option<Vec<u8>>)> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MAX_PIXELS);
    // A pixel of more than four bytes counts as several.
    limits.reserve((u64::from(width) * u64::from(height)).max(decoder.total_bytes() / 4))?;
    let orientation = decoder.orientation()?;
    let profile = decoder.icc_profile()?.filter(|profile| profile.get(16..20) == Some(b"RGB "));
    let mut image = DynamicImage::from_decoder(decoder)?;
    if width.max(height) > fit.max_side {
        image = image.thumbnail(fit.max_side, fit.max_side);
    }
    image.apply_orientation(orientation);
    Ok((image, profile))
}

/// Screenshots and logos stay lossless while that is small.
fn encode(
    image: &DynamicImage,
    profile: Option<Vec<u8>>,
    source: ImageFormat,
    fit: Fit,
) -> ImageResult<Photo> {
    let mut bytes = Vec::new();
    if source != ImageFormat::Jpeg {
        image.write_to(Cursor::new(&mut bytes), ImageFormat::Png)?;
        if bytes.len() <= fit.max_png_bytes {
            return Ok(Photo { format: ImageFormat::Png, bytes });
        }
        bytes.clear();
    }
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY);
    profile.map(|profile| encoder.set_icc_profile(profile)).transpose().map_err(ImageError::Unsupported)?;
    encoder.encode_image(&on_white(image))?;
    Ok(Photo { format: ImageFormat::Jpeg, bytes })
}

fn on_white(image: &DynamicImage) -> RgbImage {
    let rgba = image.to_rgba8();
    RgbImage::from_fn(rgba.width(), rgba.height(), |x, y| {
        let [red, green, blue, alpha] = rgba[(x, y)].0.map(u16::from);
        Rgb([red, green, blue].map(|channel| (255 - (255 - channel) * alpha / 255) as u8))
    })
}

#[cfg(test)]
mod tests {
    use image::{GenericImageView, Rgba, RgbaImage};

    use super::*;

    fn blank(width: u32, height: u32, format: ImageFormat) -> Vec<u8> {
        let mut bytes = Vec::new();
        DynamicImage::new_rgb8(width, height).write_to(Cursor::new(&mut bytes), format).unwrap();
        bytes
    }

    fn seen(bytes: &[u8]) -> (String, DynamicImage) {
        let photo = prepare("photo", bytes, Fit::MODEL).unwrap();
        (photo.media_type().into(), image::load_from_memory(&photo.bytes).unwrap())
    }

    #[test]
    fn each_format_is_scaled_down_and_never_up() {
        for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif] {
            assert_eq!(seen(&blank(3136, 8, format)).1.dimensions(), (1568, 4), "{format:?}");
            assert_eq!(seen(&blank(30, 20, format)).1.dimensions(), (30, 20));
        }
        assert_eq!(seen(&blank(1, 4000, ImageFormat::Png)).1.dimensions(), (1, 1568));
    }

    #[test]
    fn a_photo_taken_sideways_is_turned_upright() {
        let turn_right = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
        let mut photo = Vec::new();
        let mut encoder = JpegEncoder::new(&mut photo);
        encoder.set_exif_metadata(turn_right.into()).unwrap();
        encoder.encode_image(&RgbImage::new(32, 16)).unwrap();
        assert_eq!(seen(&photo).1.dimensions(), (16, 32));
    }

    #[test]
    fn a_heavy_png_becomes_a_jpeg_on_white() {
        let mut state = 1_u32;
        let noise = RgbaImage::from_fn(500, 500, |_, _| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            Rgba((state >> 8).to_le_bytes())
        });
        let mut png = Vec::new();
        noise.write_to(&mut Cursor::new(&mut png), ImageFormat::Png).unwrap();
        let (media_type, image) = seen(&png);
        assert_eq!((&*media_type, image.get_pixel(9, 9)), ("image/jpeg", Rgba([255; 4])));
    }

    #[test]
    fn what_cannot_be_read_is_named() {
        let png = blank(64, 64, ImageFormat::Png);
        let mut vast = blank(1, 1, ImageFormat::Gif);
        vast[6..10].fill(0x40);
        for (bytes, words) in [
            (&b"%PDF-1.7"[..], "not a PNG"),
            (b"", "not a PNG"),
            (b"\0\0\0\x18ftypheic\0\0\0\0", "a HEIC photo"),
            (&png[..50], "damaged"),
            (&vast, "too many pixels"),
        ] {
            let error = prepare("logo.png", bytes, Fit::SHOP).unwrap_err();
            assert!(error.message.starts_with("logo.png") && error.message.contains(words), "{error}");
        }
    }
}

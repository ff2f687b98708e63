//! Makes an attached image small enough for a model.

use std::io::Cursor;

use base64::{Engine, prelude::BASE64_STANDARD};
use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult, Limits, Rgb, RgbImage,
    codecs::jpeg::JpegEncoder,
};
use shopwright_protocol::{Error, Image, Result};

/// Providers scale anything larger down themselves, after it has been paid for in upload time.
const MAX_SIDE: u32 = 1568;
/// Every turn of a run sends the image again.
const MAX_PNG_BYTES: usize = 600 << 10;
const JPEG_QUALITY: u8 = 85;
const MAX_PIXELS: u64 = 64_000_000;

/// The image upright, scaled and without its metadata, which may say where it was taken.
/// `name` is for errors. This takes tens of milliseconds, so call it off the async threads.
pub(crate) fn for_model(name: &str, bytes: &[u8]) -> Result<Image> {
    let known = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif];
    let format =
        image::guess_format(bytes).ok().filter(|format| known.contains(format)).ok_or_else(|| {
            Error::invalid("bad_image", format_args!("{name} is not a PNG, JPEG, WebP or GIF image."))
                .hint("Export it as JPEG or PNG (an iPhone's HEIC photos too) and attach it again.")
        })?;
    let (format, encoded) =
        decode(bytes, format).and_then(|image| encode(&image, format)).map_err(|cause| match cause {
            ImageError::Limits(_) => {
                Error::too_large("image_too_large", format_args!("{name} has too many pixels."))
                    .hint(format_args!("Scale it to under {} megapixels.", MAX_PIXELS / 1_000_000))
            }
            cause => Error::invalid("bad_image", format_args!("{name} is damaged or incomplete: {cause}"))
                .hint("Save it again and attach the new file."),
        })?;
    Ok(Image { media_type: format.to_mime_type().into(), base64: BASE64_STANDARD.encode(encoded) })
}

fn decode(bytes: &[u8], format: ImageFormat) -> ImageResult<DynamicImage> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MAX_PIXELS);
    limits.reserve(u64::from(width) * u64::from(height))?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    if width.max(height) > MAX_SIDE {
        image = image.thumbnail(MAX_SIDE, MAX_SIDE);
    }
    image.apply_orientation(orientation);
    Ok(image)
}

/// Screenshots and logos stay lossless while that is small.
fn encode(image: &DynamicImage, source: ImageFormat) -> ImageResult<(ImageFormat, Vec<u8>)> {
    let mut encoded = Vec::new();
    if source != ImageFormat::Jpeg {
        image.write_to(Cursor::new(&mut encoded), ImageFormat::Png)?;
        if encoded.len() <= MAX_PNG_BYTES {
            return Ok((ImageFormat::Png, encoded));
        }
        encoded.clear();
    }
    JpegEncoder::new_with_quality(&mut encoded, JPEG_QUALITY).encode_image(&on_white(image))?;
    Ok((ImageFormat::Jpeg, encoded))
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
    use image::{GenericImageView, ImageEncoder, Rgba, RgbaImage};

    use super::*;

    fn blank(width: u32, height: u32, format: ImageFormat) -> Vec<u8> {
        let mut bytes = Vec::new();
        DynamicImage::new_rgb8(width, height).write_to(Cursor::new(&mut bytes), format).unwrap();
        bytes
    }

    fn seen(bytes: &[u8]) -> (String, DynamicImage) {
        let Image { media_type, base64 } = for_model("photo", bytes).unwrap();
        (media_type, image::load_from_memory(&BASE64_STANDARD.decode(base64).unwrap()).unwrap())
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
        let noise =
            RgbaImage::from_fn(500, 500, |_, _| Rgba([rand::random(), rand::random(), rand::random(), 0]));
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
            (&png[..50], "damaged"),
            (&vast, "too many pixels"),
        ] {
            let error = for_model("logo.png", bytes).unwrap_err();
            assert!(error.message.starts_with("logo.png") && error.message.contains(words), "{error}");
        }
    }
}

//! Pictures as phones take them.

use image::{ImageEncoder, Rgb, RgbImage, codecs::jpeg::JpegEncoder};

/// Stands for the place where a photo was taken.
const LOCATION: &[u8] = b"48.8584N 2.2945E";

/// A JPEG of one shade, 4000 by 16 pixels, that was taken sideways and says where.
pub fn phone_photo(shade: u8) -> Vec<u8> {
    let turn_right = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let mut photo = Vec::new();
    let mut encoder = JpegEncoder::new(&mut photo);
    encoder.set_exif_metadata([&turn_right[..], LOCATION].concat()).unwrap();
    encoder.encode_image(&RgbImage::from_pixel(4000, 16, Rgb([shade; 3]))).unwrap();
    photo
}

/// The shade of a [`phone_photo`] that the shop serves, which must be upright, scaled and without its location.
pub async fn shade_at(url: &str) -> u8 {
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let bytes = client.get(url).send().await.unwrap().error_for_status().unwrap().bytes().await.unwrap();
    assert!(!bytes.windows(LOCATION.len()).any(|window| window == LOCATION), "{url} says where it was taken");
    let image = image::load_from_memory(&bytes).unwrap().into_luma8();
    assert_eq!(image.dimensions(), (8, 2000));
    // Compression moves a shade by one or two.
    (image[(0, 0)].0[0] + 5) / 10 * 10
}

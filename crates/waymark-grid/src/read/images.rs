//! Grids from images: a pixel a cell, an image a layer. Dark is wall, and transparent is white. A file
//! is read the way up that a viewer shows it.

use alloc::vec::Vec;
use core::borrow::Borrow;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult, Limits};

use crate::grid::{Kind, Stacked};
use crate::{Cell, Compact2D, Grid, GridError, Result, Walled};

/// The brightness, from 0 (black) to 1 (white), below which a pixel is a wall unless you choose.
pub const DEFAULT_THRESHOLD: f32 = 0.5;

impl Compact2D {
    /// Reads a PNG or JPEG file in which dark pixels are walls.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_path_with_threshold(path, DEFAULT_THRESHOLD)
    }

    /// Reads a PNG or JPEG file in which pixels darker than `threshold` (0 to 1) are walls.
    pub fn from_path_with_threshold(path: impl AsRef<Path>, threshold: f32) -> Result<Self> {
        stack([open(path.as_ref())], threshold)
    }

    /// Converts an image in which dark pixels are walls.
    pub fn from_image(image: &DynamicImage) -> Result<Self> {
        Self::from_image_with_threshold(image, DEFAULT_THRESHOLD)
    }

    /// Converts an image in which pixels darker than `threshold` (0 to 1) are walls.
    pub fn from_image_with_threshold(image: &DynamicImage, threshold: f32) -> Result<Self> {
        stack([Ok(image)], threshold)
    }
}

impl<K: Stacked> Grid<K, Walled> {
    /// Reads a PNG or JPEG file for each layer, from z = 0. Dark pixels are walls.
    pub fn from_paths(paths: &[impl AsRef<Path>]) -> Result<Self> {
        Self::from_paths_with_threshold(paths, DEFAULT_THRESHOLD)
    }

    /// Reads a file for each layer. Pixels darker than `threshold` (0 to 1) are walls.
    pub fn from_paths_with_threshold(paths: &[impl AsRef<Path>], threshold: f32) -> Result<Self> {
        stack(paths.iter().map(|path| open(path.as_ref())), threshold)
    }

    /// Converts an image for each layer, from z = 0. Dark pixels are walls.
    pub fn from_images(images: &[DynamicImage]) -> Result<Self> {
        Self::from_images_with_threshold(images, DEFAULT_THRESHOLD)
    }

    /// Converts an image for each layer. Pixels darker than `threshold` (0 to 1) are walls.
    pub fn from_images_with_threshold(images: &[DynamicImage], threshold: f32) -> Result<Self> {
        stack(images.iter().map(Ok), threshold)
    }
}

/// Goes by the file's content, not by its name.
fn open(path: &Path) -> Result<DynamicImage> {
    let reader = ImageReader::open(path).and_then(ImageReader::with_guessed_format);
    let reader = reader.map_err(|error| GridError::Io { path: path.into(), error })?;
    decode_upright(reader).map_err(|error| GridError::Image { path: path.into(), error })
}

/// A camera stores its pixels as they met the sensor, and says in the EXIF data how to turn them.
fn decode_upright(reader: ImageReader<BufReader<File>>) -> ImageResult<DynamicImage> {
    let mut decoder = reader.into_decoder()?;
    // The header alone gives the size, so a small file could ask for any amount of memory.
    Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// Holds one decoded image at a time.
fn stack<K: Kind>(
    images: impl IntoIterator<Item = Result<impl Borrow<DynamicImage>>, IntoIter: ExactSizeIterator>,
    threshold: f32,
) -> Result<Grid<K, Walled>> {
    if !(0.0..=1.0).contains(&threshold) {
        return Err(GridError::InvalidThreshold(threshold));
    }
    let images = images.into_iter();
    let (mut size, mut walls) = ([0, 0, images.len()], Vec::new());
    for (layer, image) in images.enumerate() {
        let image = image?;
        let image: &DynamicImage = image.borrow();
        let found = [image.width(), image.height()].map(|extent| extent as usize);
        if layer == 0 {
            size[..2].copy_from_slice(&found);
            walls.reserve_exact(crate::grid::cell_count(size)?);
        } else if found != size[..2] {
            return Err(GridError::UnevenLayers { layer, found, expected: [size[0], size[1]] });
        }
        walls.extend(image.to_luma_alpha16().pixels().map(|pixel| brightness(pixel.0) < threshold));
    }
    let mut walls = walls.into_iter();
    Grid::build(size, |_| if walls.next() == Some(false) { Cell::Floor } else { Cell::Wall })
}

/// As seen on white paper.
fn brightness(pixel: [u16; 2]) -> f32 {
    let [luma, alpha] = pixel.map(|channel| f32::from(channel) / f32::from(u16::MAX));
    luma * alpha + (1.0 - alpha)
}
